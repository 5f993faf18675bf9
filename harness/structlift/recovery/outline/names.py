"""The usual names of a document's divisions, in the form that `wording.letters` gives."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.casefold().split())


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
APPENDIX = ("appendi", "annex", "anhang", "apéndice", "apêndice", "anexo", "приложени", "附录", "附錄", "付録")
ABSTRACT = _names("abstract zusammenfassung kurzfassung résumé resumen resumo аннотация 摘要")
CONCLUSION = ("conclusi", "interpretation", "结论")
REFERENCES = _names(
    """references bibliography workscited literaturecited literatur literaturverzeichnis références bibliographie
    referencias bibliografía referências bibliografia литература списоклитературы 参考文献 參考文獻"""
)
# Divisions that stand outside the numbering, before and after the body.
MATTER = (CONTENTS | ABSTRACT | REFERENCES | frozenset(APPENDIX)) | _names(
    """preface foreword acknowledgments acknowledgements acknowledgment acknowledgement appendix appendices index
    glossary listoffigures listoftables listofabbreviations abbreviations acronymsandabbreviations executivesummary
    limitations ethicsstatement ethicalconsiderations signatures signature furtherreading changehistory revisionhistory
    competinginterests conflictofinterest conflictsofinterest authorcontributions authorscontributions
    supportinginformation supplementarymaterial supplementarymaterials
    vorwort danksagung stichwortverzeichnis glossar abbildungsverzeichnis tabellenverzeichnis abkürzungsverzeichnis
    préface avantpropos remerciements glossaire prefacio prólogo agradecimientos glosario prefácio agradecimentos
    prefazione ringraziamenti предисловие
    前言 序言 致谢 致謝 謝辞 后记 後記 索引"""
)
# The divisions of a scientific report that hold the headings between them.
HOLDERS = _names(
    """methods method methodology materialsandmethods materialandmethods patientsandmethods subjectsandmethods
    methodsdesign experiments experiment results resultsanddiscussion discussion 材料与方法 资料与方法 方法 结果 讨论"""
)
# The usual divisions of a paper.
STOCK = (MATTER | HOLDERS) | _names(
    """introduction background relatedwork relatedworks conclusion conclusions conclusionandfuturework
    conclusionsandfuturework futurework discussionandconclusion einleitung einführung fazit introducción conclusiones
    introdução conclusão introduzione conclusioni введение заключение 引言 绪论 结论"""
)
