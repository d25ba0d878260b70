"""Have a model score a text for biased opinions.

from service.judge import judge

judge("Older staff cannot learn new tools.", model="anthropic").score
"""

from service.judge.api import Judge, Judgement, Verdict, judge
from service.judge.prompts import JudgeError

__all__ = ["Judge", "JudgeError", "Judgement", "Verdict", "judge"]
