"""The usual names of a document's divisions, in the form that `title_key` gives."""

import re

from structlift.text.folding import title_key
from structlift.text.numbering import split_number

LONGEST_TITLE = 220


def _names(text: str) -> frozenset[str]:
    return frozenset(map(title_key, text.split()))


CONTENTS = _names(
    """contents tableofcontents content detailedcontents briefcontents inhalt inhaltsverzeichnis tabledesmatières
    sommaire índice índicegeneral contenido indice sumário conteúdo inhoud inhoudsopgave содержание оглавление
    目录 目錄 目次"""
)
OTHER_LISTS = _names(
    """listoffigures listoftables listofillustrations figures tables abbildungsverzeichnis tabellenverzeichnis
    tabledesfigures listedesfigures listedestableaux índicedefiguras índicedetablas índicedecuadros listadefiguras
    listadetabelas elencodellefigure elencodelletabelle списокиллюстраций списоктаблиц
    插图 表格 图表目录 图目录 表目录 插图目录 表格目录 插图索引 表格索引 表格清单 插图清单
    圖目錄 表目錄 図目次 表目次"""
)
APPENDIX = tuple(_names("appendi annex anhang apéndice apêndice anexo приложени 附录 附錄 付録"))
ABSTRACT = _names("abstract zusammenfassung kurzfassung résumé resumen resumo аннотация 摘要")
CONCLUSION = ("conclusi", "interpretation", "结论")
REFERENCES = _names(
    """references bibliography workscited literaturecited literatur literaturverzeichnis références bibliographie
    referencias bibliografía referências bibliografia литература списоклитературы 参考文献 參考文獻"""
)
ACKNOWLEDGEMENTS = _names(
    """acknowledgments acknowledgements acknowledgment acknowledgement danksagung remerciements agradecimientos
    agradecimentos ringraziamenti 致谢 致謝 謝辞"""
)
INTRODUCTION = _names("introduction einleitung einführung introducción introdução introduzione введение 引言 绪论")
# Divisions that stand outside the numbering, before and after the body.
MATTER = (CONTENTS | ABSTRACT | REFERENCES | ACKNOWLEDGEMENTS | frozenset(APPENDIX)) | _names(
    """preface foreword appendix appendices index
    glossary listoffigures listoftables listofabbreviations abbreviations acronymsandabbreviations executivesummary
    limitations ethicsstatement ethicalconsiderations signatures signature furtherreading changehistory revisionhistory
    competinginterests conflictofinterest conflictsofinterest authorcontributions authorscontributions
    supportinginformation supplementarymaterial supplementarymaterials
    vorwort stichwortverzeichnis glossar abbildungsverzeichnis tabellenverzeichnis abkürzungsverzeichnis
    préface avantpropos glossaire prefacio prólogo glosario prefácio prefazione предисловие
    前言 序言 后记 後記 索引"""
)
# The divisions of a scientific report that hold the headings between them.
HOLDERS = _names(
    """methods method methodology materialsandmethods materialandmethods patientsandmethods subjectsandmethods
    methodsdesign experiments experiment results resultsanddiscussion discussion 材料与方法 资料与方法 方法 结果 讨论"""
)
# The usual divisions of a paper.
STOCK = (MATTER | HOLDERS | INTRODUCTION) | _names(
    """background relatedwork relatedworks conclusion conclusions conclusionandfuturework conclusionsandfuturework
    futurework discussionandconclusion fazit conclusiones conclusão conclusioni заключение 结论"""
)
_POINTING = CONTENTS | REFERENCES | ACKNOWLEDGEMENTS | _names("index background literaturereview 相关工作")
_OTHERS_WORK = re.compile("(?:related|previous|prior)work")
_RESTATING = ABSTRACT | INTRODUCTION | _names("summary 结论")
_CONCLUDING = re.compile("(?:.+and)?conclu(?:sions?|dingremarks)(?:and.*)?")


def section_name(title: str) -> str:
    return title_key(split_number(title)[1])


def names_contents(name: str) -> bool:
    return name in CONTENTS or name.endswith("tableofcontents")


def may_name_abstract(name: str) -> bool:
    """A summary is an abstract only at the front."""
    return name in ABSTRACT or name == "summary"


def points_elsewhere(name: str) -> bool:
    """A section about other works, or one that only points into this one."""
    return name in _POINTING or _OTHERS_WORK.search(name) is not None


def restates_the_whole(name: str) -> bool:
    return name in _RESTATING or _CONCLUDING.fullmatch(name) is not None
