"""inkrec in a pygame loop: recognition runs in the background, and each frame shows the latest result."""

import pygame

import inkrec

pygame.init()
screen = pygame.display.set_mode((800, 500))
clock = pygame.Clock()
screen.fill("white")
writing = False

with inkrec.Recognizer("math", background=True) as recognizer:
    while not pygame.event.peek(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                recognizer.pen_down(*event.pos)
                writing, last = True, event.pos
            elif event.type == pygame.MOUSEMOTION and writing:
                recognizer.pen_move(*event.pos)
                pygame.draw.aaline(screen, "black", last, event.pos)
                last = event.pos
            elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and writing:
                recognizer.pen_up()
                writing = False
        pygame.display.set_caption(recognizer.result.text or "Write a formula")
        pygame.display.flip()
        clock.tick(60)
