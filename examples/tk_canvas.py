"""inkrec on a Tk canvas. Without `background`, the callback runs in Tk's own thread and may touch widgets."""

import tkinter as tk

import inkrec

root = tk.Tk()
root.title("Write a formula")
canvas = tk.Canvas(root, width=800, height=500, background="white")
canvas.pack()
recognizer = inkrec.Recognizer("math", on_result=lambda result: root.title(result.text))


def down(event: tk.Event) -> None:
    recognizer.pen_down(event.x, event.y, event.time)
    canvas.create_line(event.x, event.y, event.x, event.y, width=2, capstyle="round")


def move(event: tk.Event) -> None:
    recognizer.pen_move(event.x, event.y, event.time)
    canvas.insert(canvas.find_all()[-1], "end", f"{event.x} {event.y}")


canvas.bind("<ButtonPress-1>", down)
canvas.bind("<B1-Motion>", move)
canvas.bind("<ButtonRelease-1>", lambda event: recognizer.pen_up())
root.mainloop()
