"""Three ways to write an expression: plain text, LaTeX and MathML."""

from html import escape

from app.scene.numbers import subscript, typeset

_LATEX_SIGNS = {"−": "-", "×": r"\times", "≈": r"\approx", "≤": r"\le", "≥": r"\ge"}
_LATEX_LETTERS = {"π": r"\pi", "β": r"\beta", "α": r"\alpha", "σ": r"\sigma", "μ": r"\mu", "γ": r"\gamma"}
_LATEX_LETTERS |= {"δ": r"\delta", "ε": r"\varepsilon", "θ": r"\theta", "λ": r"\lambda"}
LATEX_ESCAPES = str.maketrans(
    {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {c: f"\\{c}" for c in "{}$&#%_"}
)


class Notation:
    """Plain text, which a calculator could be given."""

    stacks_fractions = False
    sigma = "Σ"
    ellipsis = "⋯"

    def number(self, literal: str) -> str:
        return typeset(literal)

    def symbol(self, name: str, index: str) -> str:
        return name + (subscript(int(index)) if index.isdigit() else f"_{index}" if index else "")

    def words(self, text: str) -> str:
        return text

    def operator(self, sign: str) -> str:
        return f" {sign} "

    def prefix(self, sign: str) -> str:
        return sign

    def row(self, parts: list[str]) -> str:
        return "".join(parts)

    def fenced(self, inner: str, left: str = "(", right: str = ")") -> str:
        return f"{left}{inner}{right}"

    def fraction(self, top: str, bottom: str) -> str:
        return f"{top}/{bottom}"

    def square(self, base: str) -> str:
        return f"{base}²"

    def root(self, inner: str) -> str:
        return f"√({inner})"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}^({exponent})"

    def call(self, name: str, inner: str, bare: bool) -> str:
        """A `bare` argument, such as a fraction, needs no brackets where it is typeset."""
        return f"{name}({inner})"


class Latex(Notation):
    stacks_fractions = True
    sigma = r"\sum "
    ellipsis = r"\cdots "

    def number(self, literal: str) -> str:
        mantissa, _, exponent = literal.partition("e")
        text = typeset(mantissa).replace("−", "-").replace(",", "{,}")
        return rf"{text} \times 10^{{{int(exponent)}}}" if exponent else text

    def symbol(self, name: str, index: str) -> str:
        letter = _LATEX_LETTERS.get(name, name if len(name) == 1 else self.words(name))
        return f"{letter}_{{{index}}}" if index else letter

    def words(self, text: str) -> str:
        return rf"\text{{{text.translate(LATEX_ESCAPES)}}}"

    def operator(self, sign: str) -> str:
        return f" {_LATEX_SIGNS.get(sign, sign)} "

    def prefix(self, sign: str) -> str:
        return self.operator(sign).lstrip()

    def fenced(self, inner: str, left: str = "(", right: str = ")") -> str:
        return rf"\left{left}{inner}\right{right}"

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def square(self, base: str) -> str:
        return f"{{{base}}}^{{2}}"

    def root(self, inner: str) -> str:
        return rf"\sqrt{{{inner}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{{{base}}}^{{{exponent}}}"

    def call(self, name: str, inner: str, bare: bool) -> str:
        return f"\\{name.replace('₂', '_2')} {inner if bare else self.fenced(inner)}"


class MathML(Notation):
    """Every method returns a single element, so that any result can be a fraction's top or a square's base."""

    stacks_fractions = True
    sigma = "<mtext>Σ\u200a</mtext>"
    ellipsis = '<mo class="elided" form="prefix">⋯</mo>'

    def number(self, literal: str) -> str:
        return f"<mn>{typeset(literal)}</mn>"

    def symbol(self, name: str, index: str) -> str:
        base = f"<mi>{escape(name)}</mi>" if len(name) == 1 else self.words(name)
        if index.isdigit():
            return f"<mrow>{base}<mn>{subscript(int(index))}</mn></mrow>"
        return f"<msub>{base}<mi>{escape(index)}</mi></msub>" if index else base

    def words(self, text: str) -> str:
        # Not mtext, which counts as space: an operator between two of those would lose its own.
        return f'<mi class="words" mathvariant="normal">{escape(text)}</mi>'

    def operator(self, sign: str) -> str:
        return f'<mo form="infix" lspace=".2em" rspace=".2em">{escape(sign)}</mo>'

    def prefix(self, sign: str) -> str:
        return f'<mo form="prefix" largeop="false">{escape(sign)}</mo>'

    def row(self, parts: list[str]) -> str:
        return f"<mrow>{''.join(parts)}</mrow>"

    def fenced(self, inner: str, left: str = "(", right: str = ")") -> str:
        if "<mfrac>" in inner:
            return f'<mrow><mo class="tall">{left}</mo>{inner}<mo class="tall">{right}</mo></mrow>'
        return f"<mrow><mtext>{left}</mtext>{inner}<mtext>{right}</mtext></mrow>"

    def fraction(self, top: str, bottom: str) -> str:
        return f"<mfrac>{top}{bottom}</mfrac>"

    def square(self, base: str) -> str:
        # The font's own ² sits low enough not to make a root over it a size taller.
        return f"<msup>{base}<mn>2</mn></msup>" if "<mfrac>" in base else f"<mrow>{base}<mtext>²</mtext></mrow>"

    def root(self, inner: str) -> str:
        return f"<msqrt>{inner}</msqrt>"

    def power(self, base: str, exponent: str) -> str:
        return f"<msup>{base}{exponent}</msup>"

    def call(self, name: str, inner: str, bare: bool) -> str:
        return f"<mrow><mtext>{name}\u2009</mtext>{inner if bare else self.fenced(inner)}</mrow>"


TEXT, LATEX, MATHML = Notation(), Latex(), MathML()
