"""Tables in, figures and HTML out."""

from patrec.registry import exports

__all__, __getattr__ = exports(
    __name__, Section="blocks", render_page="page", render_section="page"
)
