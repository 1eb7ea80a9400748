"""The pad's colours and measures."""

PAPER = "#fffefb"
GRID = "#dedbd2"
INK = "#1e2535"
FADED = "#d3d5db"
PANEL = "#f4f5f8"
WHITE = "#ffffff"
RULE = "#e1e3ea"
HOVER = "#eceef4"
TEXT = "#272d3d"
MUTED = "#6b7285"
DISABLED = "#c2c6d1"
ACCENT = "#3558e6"
TINT = "#e7ecff"
DOUBT = "#ffe7a3"
WARNING = "#8a5a00"
PINNED = "#cff2dc"
SELECTED = "#c9d5ff"
ERROR = "#b93232"
SERIES = ("#3558e6", "#d9480f", "#0b8f6a", "#a33bc2", "#b58100", "#0a86b8")

BAR_HEIGHT = 56
WINDOW_SIZE = (1280, 800)
SMALLEST_WINDOW = (900, 600)
