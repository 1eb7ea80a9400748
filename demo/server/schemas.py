"""The HTTP API as OpenAPI describes it."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from inkrec.domains import DOMAINS

REFUSALS = {
    401: "The server needs its token, as in Authorization: Bearer TOKEN.",
    403: "The request comes from another origin, or has a foreign Host header.",
    408: "The request took too long to arrive.",
    413: "The request is too large.",
    422: "The ink, domain or format is refused.",
    429: "Too many requests or connections. Retry-After gives the seconds to wait.",
}

_ONE_PLUS_ONE: list[Any] = [
    [[10, 10], [10, 60]],
    [[30, 35], [60, 35]],
    [[45, 20], [45, 50]],
    [[80, 10], [80, 60]],
]
_BY_AXIS: Any = {
    name: [[point[axis] for point in points] for points in _ONE_PLUS_ONE] for axis, name in enumerate("xy")
}

Confidence = Annotated[float, Field(description="The chance of being right, from 0 to 1.")]
Strokes = Annotated[list[int], Field(description="Positions in the request's strokes.")]
Box = Annotated[list[float], Field(description="Left, top, right and bottom.")]


class Recognize(BaseModel):
    model_config = ConfigDict(json_schema_extra={"examples": [{"strokes": _ONE_PLUS_ONE, "format": "mathml"}]})

    strokes: list[list[Annotated[list[float | None], Field(min_length=2, max_length=4)]]] = Field(
        description="In writing order. A point is [x, y], [x, y, t] or [x, y, t, pressure], with y pointing down."
    )
    domain: str | None = Field(None, description=f"One of {', '.join(DOMAINS)}. By default the server's.")
    format: str | None = Field(None, description="A format of the domain, such as mathml, to return as export.")


class Alternative(BaseModel):
    text: str
    confidence: Confidence


class Candidate(BaseModel):
    label: str
    confidence: Confidence
    package: str | None = Field(None, description="The LaTeX package that defines the label.")


class Symbol(Candidate):
    strokes: Strokes
    box: Box
    alternatives: list[Candidate] = Field([], description="Rival labels, best first.")
    parts: list["Symbol"] = []
    text: str | None = Field(None, description="The words of a text block, or a signal's name.")
    attached_to: int | None = Field(None, description="The symbol that a text block belongs to.")


class Edge(BaseModel):
    source: int = Field(alias="from")
    to: int
    arrow: int | None = None


class Line(BaseModel):
    text: str
    strokes: Strokes
    box: Box
    confidence: Confidence


class Recognized(BaseModel):
    text: str = Field(description="The reading: LaTeX for math, Mermaid for a flowchart.")
    confidence: Confidence
    alternatives: list[Alternative] = Field(description="Rival readings, best first.")
    symbols: list[Symbol] = Field(description="Each symbol with its label, strokes, box and rival labels.")
    edges: list[Edge] = Field([], description="A diagram's connections. They index symbols.")
    lines: list[Line] = Field([], description="The formulas or lines of text on the page.")
    problems: list[str] = Field([], description="What the writer should know, such as a loose wire.")
    export: str | None = Field(None, description="The result in the format that was asked for.")


class MathpixRequest(BaseModel):
    model_config = ConfigDict(json_schema_extra={"examples": [{"strokes": {"strokes": _BY_AXIS}}]})

    strokes: dict[str, Any] = Field(description="Holds strokes again, and in it x and y: a list per stroke.")


class MathpixAnswer(BaseModel):
    text: str = Field(description=r"Each formula between \( and \), one a line.")
    latex_styled: str = Field(description="LaTeX without delimiters.")
    confidence: Confidence


class Refusal(BaseModel):
    error: str
