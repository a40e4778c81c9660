"""Presentation MathML as one line of plain text, for showing inside a sentence."""

from lxml import etree

from multivac_ops.reading.latex.formulas import grouped

SCRIPTS = {"msub": "_", "munder": "_", "msup": "^", "msubsup": "_^", "munderover": "_^", "mover": "^"}
ACCENTS = {"^": "\u0302", "ˆ": "\u0302", "¯": "\u0304", "‾": "\u0304", "~": "\u0303", "˜": "\u0303", "˙": "\u0307"}


def plain_mathml(element: etree._Element) -> str:
    tag = etree.QName(element).localname
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    parts = [plain_mathml(child) for child in element.iterchildren(etree.Element)]
    if not parts:
        return " " if tag == "mspace" else element.text or ""
    if tag == "mover" and parts[-1] in ACCENTS:
        return parts[0] + ACCENTS[parts[-1]]
    if tag in SCRIPTS:
        return parts[0] + "".join(sign + grouped(part) for sign, part in zip(SCRIPTS[tag], parts[1:], strict=False))
    if tag == "mfrac":
        return "/".join(map(grouped, parts))
    if tag == "msqrt":
        return "√" + grouped("".join(parts))
    if tag == "mfenced":
        return element.get("open", "(") + ",".join(parts) + element.get("close", ")")
    return ("; " if tag == "mtable" else "").join(parts)
