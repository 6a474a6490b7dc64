"""The user's own notes, from Markdown to blocks. Raw HTML stays text, and images are never fetched."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from reportgen.document import Block, Code, Items, Paragraph, Table, bold, code, italic
from reportgen.spec.user_text import unstyled

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode as Node


def note_blocks(note: str | None) -> list[Block]:
    """The blocks of a note, if there is one."""
    if not note:
        return []
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return list(_blocks(SyntaxTreeNode(parser.parse(note)).children))


def _blocks(nodes: Sequence["Node"]) -> Iterator[Block]:
    for node in nodes:
        if node.type == "paragraph":
            yield Paragraph(_text(node))
        elif node.type == "heading":
            yield Paragraph(bold(_text(node)), "lead-in")
        elif node.type in ("bullet_list", "ordered_list"):
            yield Items([_text(item).strip() for item in node.children], numbered=node.type == "ordered_list")
        elif node.type in ("fence", "code_block"):
            yield Code(node.content.rstrip())
        elif node.type == "table":
            header, *rows = ([_text(cell) for cell in row.children] for part in node.children for row in part.children)
            yield Table("", "", header, rows, text_columns=len(header))
        else:
            yield from _blocks(node.children)


def _text(node: "Node") -> str:
    inner = "".join(_text(child) for child in node.children)
    match node.type:
        case "text":
            return unstyled(node.content)  # an entity such as &#xFDD0; has been decoded by now
        case "softbreak" | "hardbreak":
            return " "
        case "code_inline" | "fence" | "code_block":
            return code(node.content)
        case "strong":
            return bold(inner)
        case "em":
            return italic(inner)
        case "link":
            return inner if inner == node.attrs["href"] else f"{inner} ({node.attrs['href']})"
        case "image":
            return f"[image: {inner or node.attrs['src']}]"
        case "list_item":
            return f" {inner}"
    return inner
