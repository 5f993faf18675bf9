"""Which stemmer and function words suit a text."""

import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache

import Stemmer

from structlift.errors import StructliftError, suggest

# Question words are here because they are rare in documents, and so would weigh heavily in a query.
_FUNCTION_WORDS = {
    language: frozenset(words.split())
    for language, words in {
        "english": "a an the of in on at to for from by with as and or but if than then is are was were be been being "
        "do does did has have had it its this that these those there they their them we our you your he she his her "
        "what which who whom whose when where why how can could should would will into about any s",
        "german": "der die das den dem des ein eine einer eines einem und oder ist sind war wird werden von mit für "
        "auf zu im bei nach aus nicht sich was wie wer wo wann warum welche welcher welches",
        "french": "le la les un une des du de et ou est sont dans pour par sur avec au aux ce cette qui que quoi "
        "quel quelle quels quelles comment quand où pourquoi l d qu",
        "spanish": "el la los las un una del de y o es son en para por con al se su que qué cuál cuáles quién cómo "
        "cuándo dónde cuánto",
        "portuguese": "o a os as um uma do da dos das de e ou é são em no na para por com ao se não que qual quais "
        "quem como quando onde quanto",
        "italian": "il lo la gli le un una di del della dei e o è sono in nel nella per con da che non quale quali "
        "chi come quando dove quanto",
        "dutch": "de het een van en of is zijn in op voor met aan door dat die niet wordt wat welke wie hoe waar",
        "swedish": "och att det som en ett är av för på med till den har inte om vad vilken vilka hur när",
        "danish": "og at det som en et er af for på med til den har ikke hvad hvilken hvilke hvordan hvornår",
        "finnish": "ja on ei että se oli ovat myös kun tai sekä joka mikä mitä kuinka milloin",
        "turkish": "ve bir bu için ile olarak da de daha olan gibi ne hangi nasıl kaç nedir",
        "indonesian": "yang dan di dengan untuk dari ini itu pada adalah dalam tidak apa berapa bagaimana",
    }.items()
}
_STEMMER_OF_SCRIPT = {
    "ARABIC": "arabic",
    "ARMENIAN": "armenian",
    "CYRILLIC": "russian",
    "DEVANAGARI": "hindi",
    "GREEK": "greek",
    "TAMIL": "tamil",
}


def check_language(language: str) -> str:
    known = ["auto", "none", *Stemmer.algorithms()]
    if language not in known:
        raise StructliftError(f"There is no stemmer for {language!r}. {suggest(language, known)}")
    return language


def guess_language(counts: Mapping[str, int]) -> str:
    """The language of a text's Latin-script words, from the counts of its words. English wins a tie."""

    def uses(language: str) -> int:
        return sum(counts.get(form, 0) for word in _FUNCTION_WORDS[language] for form in (word, word.title()))

    return max(_FUNCTION_WORDS, key=uses)


@lru_cache(1 << 15)
def search_term(word: str, language: str) -> str:
    """What a word as spelled is searched as: "" for a function word."""
    folded, function_words = word.lower(), _FUNCTION_WORDS.get(language, ())
    if not word.isascii():
        folded = unicodedata.normalize("NFKC", word).casefold().replace("\xad", "")
        script = unicodedata.name(word[0], "").partition(" ")[0]
        language = _STEMMER_OF_SCRIPT.get(script, language) if function_words else language
    if folded in function_words:
        return ""
    if language == "none" or folded[:1].isdigit():
        return folded.replace(",", "")
    return str(_stemmer(language).stemWord(folded))


@cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)
