import pytest


def inkml(body):
    return f'<ink xmlns="http://www.w3.org/2003/InkML">{body}</ink>'


def channels(*names, **attributes):
    items = "".join(f'<channel name="{name}" {attributes.get(name, "")}/>' for name in names)
    return f"<traceFormat>{items}</traceFormat>"


def source(name, x, y, units="1/cm"):
    properties = "".join(
        f'<channelProperty channel="{axis}" name="resolution" value="{value}" units="{units}"/>'
        for axis, value in (("X", x), ("Y", y))
    )
    inner = f"{channels('X', 'Y')}<channelProperties>{properties}</channelProperties>"
    return f'<context xml:id="{name}"><inkSource>{inner}</inkSource></context>'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 2,\n3\t4,", [[1, 2], [3, 4]]),
        ("10 20,'1'2,1 2", [[10, 20], [11, 22], [12, 24]]),
        ("10 20,'1'2,\"1\"-1,0-1", [[10, 20], [11, 22], [13, 23], [15, 23]]),
        ("10 20,'1 5,1 6,!0 7,0 8", [[10, 20], [11, 5], [12, 6], [0, 7], [0, 8]]),
        ("1 2,* 3,'2'2,**", [[1, 2], [1, 3], [3, 5], [5, 7]]),
        ("#A-#1F,0.5.25,1e2-3", [[10, -31], [0.5, 0.25], [100, -3]]),
        ("1 2 99, 3 4 99", [[1, 2], [3, 4]]),
    ],
)
def test_value_encodings(points, text, expected):
    assert points(inkml(f"<trace>{text}</trace>")) == [expected]


@pytest.mark.parametrize(
    "text",
    ["1 2, 3 abc", "1 2, NaN 3", "1 2, 3", "1", "1 2, 1e999 0", "1 2, ? 3", "1 2, F 3", "1 2, 3 4 5 6", "1 2 3 4 5 6"],
)
def test_bad_values_name_the_trace(refusal, text):
    assert refusal(inkml(f'<trace id="7">{text}</trace>')).startswith("trace 7: ")


def test_channels_in_any_order_with_units_and_orientation(inks):
    layout = channels("T", "F", "Y", "X", T='units="s"', Y='orientation="-ve"')
    (stroke,) = inks(inkml(f"{layout}<trace>0.5 9 2 1, 1 8 4 3</trace>"))[0].strokes
    assert stroke.xy.tolist() == [[1, -2], [3, -4]]
    assert (stroke.t.tolist(), stroke.pressure.tolist()) == ([500, 1000], [9, 8])


def test_declared_channels_may_be_unfilled(inks):
    (stroke,) = inks(inkml(f"{channels('X', 'Y', 'T')}<trace>1 2, 3 4</trace>"))[0].strokes
    assert stroke.t is None


def test_intermittent_channels_keep_their_value(inks):
    extra = '<intermittentChannels><channel name="F" default="5"/></intermittentChannels></traceFormat>'
    layout = channels("X", "Y").replace("</traceFormat>", extra)
    (stroke,) = inks(inkml(f"{layout}<trace>0 0, 1 1 7, 2 2, 3 3 *</trace>"))[0].strokes
    assert stroke.pressure.tolist() == [5, 7, 7, 7]


def test_contexts_are_brought_to_one_scale(points):
    definitions = f"<definitions>{source('a', 100, 200)}{source('b', 127, 127, '1/in')}</definitions>"
    traces = '<trace contextRef="#a">10 10</trace><traceGroup contextRef="#b"><trace>10 10</trace></traceGroup>'
    assert points(inkml(definitions + traces)) == [[[10, 5]], [[20, 20]]]


def test_contexts_inherit_and_stream(points):
    layout = channels("Y", "X").replace("<traceFormat>", '<traceFormat xml:id="f">')
    definitions = f'{layout}<context xml:id="a" traceFormatRef="#f"/><context xml:id="b" contextRef="#a"/>'
    body = '<trace>1 2</trace><context contextRef="#b"/><trace>1 2</trace>'
    body += '<trace contextRef="#DefaultContext">1 2</trace>'
    assert points(inkml(f"<definitions>{definitions}</definitions>{body}")) == [[[1, 2]], [[2, 1]], [[1, 2]]]


def test_canvas_transform(points, refusal):
    transform = '<context><canvasTransform><mapping type="{}"><affine>0 2 10, 1 0 0</affine></mapping>'
    transform += "</canvasTransform></context><trace>1 2</trace>"
    assert points(inkml(transform.format("affine"))) == [[[14, 1]]]
    assert "lookup" in refusal(inkml(transform.format("lookup")))


def test_hover_eraser_and_highlighter_are_not_writing(points):
    brushes = """<definitions><brush xml:id="br_eraser"/><brush xml:id="b" brushRef="#a"/>
        <brush xml:id="a"><brushProperty name="rasterOp" value="maskPen"/></brush>
        <brush xml:id="pencil"><brushProperty name="transparency" value="127"/></brush></definitions>"""
    traces = """<trace type="penUp">0 0</trace><trace brushRef="#br_eraser">1 1</trace>
        <traceGroup brushRef="#b"><trace>2 2</trace><trace brushRef="#pencil">3 3</trace></traceGroup>"""
    assert points(inkml(brushes + traces)) == [[[3, 3]]]


def test_the_tip_switch_splits_a_trace(points):
    trace = '<trace type="indeterminate">0 0 F, 1 1 T, 2 2 T, 3 3 F, 4 4 T</trace>'
    assert points(inkml(channels("X", "Y", "S") + trace)) == [[[1, 1], [2, 2]], [[4, 4]]]


def test_continued_traces_are_one_stroke(points):
    body = '<trace xml:id="a" continuation="begin">0 0</trace><trace>9 9</trace>'
    body += '<trace continuation="end" priorRef="#a">1 1</trace>'
    assert points(inkml(body)) == [[[0, 0], [1, 1]], [[9, 9]]]


def test_defined_ink_shows_only_through_a_view(points):
    group = '<traceGroup xml:id="g"><trace>0 0, 1 1, 2 2</trace><trace>3 3, 4 4</trace><trace>5 5</trace></traceGroup>'
    view = '<traceView traceDataRef="#g" from="1:2" to="2:1"/>'
    assert points(inkml(f"<definitions>{group}</definitions>{view}")) == [[[1, 1], [2, 2]], [[3, 3]]]


def test_truth_and_symbols(inks):
    (ink,) = inks(
        inkml("""<annotation type="truth">$x &lt; 1$</annotation><annotation type="writer">w</annotation>
        <trace id="0" type="penUp">0 0</trace><trace id="1">1 1</trace><trace id="2">2 2</trace>
        <traceGroup><annotation type="truth">Segmentation</annotation>
          <traceGroup><annotation type="truth">x</annotation>
            <traceView traceDataRef="2"/><traceView traceDataRef="1"/><traceView traceDataRef="gone"/>
        </traceGroup></traceGroup>"""),
        "a.inkml",
    )
    assert ink.id == "a"
    assert ink.annotations == {"label": "x < 1", "writer": "w", "symbols": [{"label": "x", "strokes": [1, 0]}]}


def test_an_undefined_context_is_refused(refusal):
    assert "'#c' is not defined" in refusal(inkml('<trace contextRef="#c">1 2</trace>'))
