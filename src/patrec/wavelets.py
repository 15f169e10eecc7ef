"""The option that names a wavelet."""

from typing import Annotated

import pywt
from pydantic import AfterValidator, Field

from patrec.errors import suggestion


def _known(wavelet: str) -> str:
    if wavelet not in (names := pywt.wavelist(kind="discrete")):
        raise ValueError(f"there is no such wavelet. {suggestion(wavelet, names).rstrip('.')}")
    return wavelet


Wavelet = Annotated[
    str, AfterValidator(_known), Field(description="A discrete wavelet of PyWavelets.")
]
