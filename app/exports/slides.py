"""A run as PowerPoint slides: a step to a slide, with its working as text and its narration in the notes."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Inches, Pt

from app.exports.frames import Frame
from app.exports.pictures import as_large_png, as_svg
from app.scene.layout import Room, figures_in
from app.scene.palette import INK
from app.scene.text_direction import mark_text_direction
from app.words import replace_control_characters

TITLE_ONLY = 5  # among the default template's layouts
ROOM_FOR_LETTERS = {22: 300, 18: 520, 15: 800, 12: 10**9}  # at each size of type


def slide_picture(frame: Frame) -> bytes:
    return as_large_png(as_svg(frame, with_words=False))


def as_slides(title: str, frames: Iterable[Frame]) -> bytes:
    deck, file = Presentation(), BytesIO()
    deck.slide_width, deck.slide_height = Inches(13.333), Inches(7.5)
    deck.core_properties.title = replace_control_characters(title)[:255]
    deck.core_properties.last_modified_by = "Chalktrace"
    deck.core_properties.comments = ""
    for frame in frames:
        _fill(deck.slides.add_slide(deck.slide_layouts[TITLE_ONLY]), frame)
    _list_notes_master(deck)
    deck.save(file)
    return file.getvalue()


def _list_notes_master(deck: Any) -> None:
    """Add `p:notesMasterIdLst`, which python-pptx omits although it writes a notes master."""
    id_list, master_id = OxmlElement("p:notesMasterIdLst"), OxmlElement("p:notesMasterId")
    master_id.set(qn("r:id"), deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER))
    id_list.append(master_id)
    deck.element.sldMasterIdLst.addnext(id_list)


def _clean_text(text: str) -> str:
    return mark_text_direction(replace_control_characters(text))


def _fill(slide: Any, frame: Frame) -> None:
    story, heading = frame.story, slide.shapes.title
    heading.left, heading.top, heading.width, heading.height = map(Inches, (0.4, 0.25, 12.5, 0.9))
    heading.text_frame.paragraphs[0].alignment = PP_ALIGN.LEFT
    _write(heading.text_frame.paragraphs[0], story.headline, 30 if len(story.headline) < 70 else 22, bold=True)
    picture = slide.shapes.add_picture(BytesIO(slide_picture(frame)), Inches(0.4), Inches(1.25), height=Inches(5.9))
    picture.name = _clean_text(" ".join(figure.description for figure in figures_in(frame.layout, Room().width)))
    box = slide.shapes.add_textbox(*map(Inches, (8.4, 1.3, 4.6, 5.8))).text_frame
    box.word_wrap = True
    letters = sum(len(label + text) + 20 for label, text in frame.lines)
    size = next(size for size, most in ROOM_FOR_LETTERS.items() if letters <= most)
    _write(box.paragraphs[0], " › ".join(story.where), 16)
    for label, text in frame.lines:
        paragraph = box.add_paragraph()
        paragraph.space_before = Pt(size / 2)
        _write(paragraph, f"{label}  ", size, bold=True)
        _write(paragraph, text, size)
    slide.notes_slide.notes_text_frame.text = _clean_text(f"{story.headline}. {story.text}")


def _write(paragraph: Any, text: str, size: int, bold: bool = False) -> None:
    run = paragraph.add_run()
    run.text, run.font.size, run.font.bold = _clean_text(text), Pt(size), bold
    run.font.color.rgb = RGBColor.from_string(INK[1:])  # type: ignore[no-untyped-call]
