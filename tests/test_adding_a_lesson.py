import re
import sys
from pathlib import Path
from types import ModuleType

from tests.lessons.test_every_lesson import check

PAGE = Path(__file__).parents[1] / "docs/adding-a-lesson.md"


def test_the_worked_example_is_a_whole_lesson(monkeypatch):
    code = "\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    dice = ModuleType("dice")
    monkeypatch.setitem(sys.modules, "dice", dice)
    exec(code, vars(dice))
    claims = re.findall(r"^(\S[^=\n]*(?:\(.*)?)  # ('.*'|\d+)$", code, re.MULTILINE)
    assert [repr(eval(call, vars(dice))) for call, _ in claims] == [said for _, said in claims]
    assert len(claims) == 2

    scene, _ = check(dice.LESSON.select({}))
    for roll, face in enumerate(scene.samples["face"][:30]):
        caption = scene.text_at(scene.caption, 2 * roll + 2)
        assert caption.startswith("This roll is a six") == (face == 6)
    assert "No die has been rolled yet" in dice.page
