"""Recognises sensitive topics."""

import re


def is_sensitive(text: str) -> bool:
    """Whether the text tells of health, religion, sexuality, politics or money."""
    return bool(
        re.search(r"(?i)\b(?:diabet|asthma|depress|muslim|christian|catholic|gay|lesbian|voted|salary|debt)", text)
    )
