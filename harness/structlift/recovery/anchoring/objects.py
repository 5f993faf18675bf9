"""The places where one table or figure may be, each scored by its words, box, page and caption."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from rapidfuzz import fuzz

from structlift.model import Block, Document, Kind, Link, Span, iou
from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.recovery.anchoring.locator import exact_hits
from structlift.recovery.anchoring.matching import REACH, best_match
from structlift.recovery.anchoring.order import Place, near_rank, ranks
from structlift.recovery.anchoring.texts import misread_span, printed_spans
from structlift.text.folding import fold

_KINDS = {"table": Kind.TABLE, "figure": Kind.FIGURE}
_BESIDE = 300
_HEAD = 400


class ObjectFinder:
    def __init__(self, links: Sequence[Link], document: Document, shift: int | None) -> None:
        self._links, self._document, self._index = links, document, TextIndex.of(document)
        self._pages = [None if shift is None or link.page is None else link.page + shift for link in links]
        self._blocks = {
            name: [block for block in document.blocks if block.kind is kind] for name, kind in _KINDS.items()
        }
        self._block_starts = {name: [block.start for block in blocks] for name, blocks in self._blocks.items()}
        self._on_page: dict[tuple[str, int | None], list[Block]] = {}
        for name, blocks in self._blocks.items():
            for block in blocks:
                self._on_page.setdefault((name, block.page), []).append(block)
        self._ranks = ranks([(link.object, page) for link, page in zip(links, self._pages, strict=True)])
        self._twins = ranks([(link.starts, page) for link, page in zip(links, self._pages, strict=True)])
        self._captions: dict[tuple[str, Stretch], list[Span]] = {}
        self._hits: dict[tuple[str, Stretch], list[Stretch]] = {}

    def captions(self, number: int) -> Sequence[Span]:
        """Where the link's first text may be printed."""
        link, window = self._links[number], self._window(number)
        text = next(iter(link.caption + link.note + link.source), "")
        if (text, window) not in self._captions:
            spans = printed_spans(self._document, text, window, len(self._links) + 50)
            misread = None if spans else misread_span(self._document, text, window)
            self._captions[text, window] = [misread] if misread else spans
        spans, page = self._captions[text, window], self._pages[number]
        on_page = [span for span in spans if page is not None and self._document.block_at(span.start).page == page]
        return near_rank(on_page or spans, *self._ranks[number])

    def places(self, number: int) -> list[Place]:
        link, page, captions = self._links[number], self._pages[number], self.captions(number)
        key, starts = fold(link.starts), self._block_starts[link.object]
        blocks = self._blocks[link.object]
        nearby = set(
            near_rank(blocks if page is None else self._on_page.get((link.object, page), []), *self._ranks[number])
        )
        for caption in captions:
            at = bisect_right(starts, caption.start)
            nearby.update(blocks[max(at - 1, 0) : at + 1])
        hits = self._starts(number, key)
        holders = [self._document.block_at(self._index.offset(hit.start)) for hit in hits]
        nearby.update(block for block in holders if block.kind is _KINDS[link.object])
        places = [
            place
            for block in sorted(nearby, key=lambda block: block.start)
            if (place := self._rate(number, key, block, captions))
        ]
        if not any(place.score >= 4 for place in places):
            places += self._in_plain_text(number, key, hits, captions)
        if link.object == "figure" and not key and link.caption:
            places += [Place(Span(caption.start, caption.start), 1.2, taken=True) for caption in captions]
        return places

    def _window(self, number: int) -> Stretch:
        page = self._pages[number]
        return self._index.whole if page is None else self._index.pages(page - 1, page + 1)

    def _starts(self, number: int, key: str) -> Sequence[Stretch]:
        window = self._window(number)
        if (key, window) not in self._hits:
            hits = list(islice(exact_hits(self._index, key, window), len(self._links) + 50))
            if not hits and (match := best_match(self._index, key, window, 0.6)):
                hits = [Stretch(match.pieces[0].start, match.pieces[0].end)]
            self._hits[key, window] = hits
        return near_rank(self._hits[key, window], *self._twins[number])

    def _rate(self, number: int, key: str, block: Block, captions: Sequence[Span]) -> Place | None:
        link, page = self._links[number], self._pages[number]
        away = 0 if page is None or block.page is None else abs(block.page - page)
        start, end = self._index.stretch(block.span)
        head = self._index.folded[start : min(start + _HEAD, end)]
        words = 0.0
        if key and head:
            words = 1.0 if head.startswith(key) else 0.9 * fuzz.partial_ratio(key, head, score_cutoff=65) / 100
            words *= min(2 * len(head) / len(key), 1)
        overlap = iou(link.bbox, block.bbox) if link.bbox and block.bbox and not away else 0.0
        closeness = _closeness(block.span, captions, link.object)
        is_elsewhere = bool(link.bbox and block.bbox) and overlap < 0.1
        # With nothing to compare, the page and the order decide.
        is_blank = not (key and head) and not is_elsewhere and not away and not (captions and link.caption)
        is_captioned = closeness > 0.5 and not is_elsewhere and away <= 1
        if not ((words and away <= 1) or overlap >= 0.3 or is_captioned or is_blank):
            return None
        last = fold(link.ends)
        ending = fuzz.ratio(last, self._index.folded[max(end - len(last), start) : end]) / 100 if last else 0.0
        is_whole = (
            not link.ends and " ".join(self._document.text[block.start : block.end][:_HEAD].split()) == link.starts
        )
        return Place(
            block.span, 0.5 + 3 * words**2 + 3 * overlap + closeness + ending + is_whole + 0.5 * (not away), True
        )

    def _in_plain_text(
        self, number: int, key: str, hits: Sequence[Stretch], captions: Sequence[Span]
    ) -> Iterator[Place]:
        """A table that this text holds as lines or paragraphs, or as a block of another kind."""
        link, page, index = self._links[number], self._pages[number], self._index
        for hit in hits:
            block = self._document.block_at(index.offset(hit.start))
            if block.kind is _KINDS[link.object]:
                continue
            is_exact = index.folded.startswith(key, hit.start)
            opens = index.is_line_edge(hit.start)
            line = index.line_at(hit.start)
            if not opens and len(key) < 30:
                continue
            first = line.start if hit.start - line.start < len(key) else hit.start
            start = index.line_span(Stretch(first, hit.end), link.starts).start
            if any(caption.start <= start < caption.end for caption in captions):
                continue
            span = Span(start, self._plain_end(link, hit))
            if link.object == "figure" and len(key) < 30 and span.end - span.start > 2 * len(link.starts):
                continue
            away = page is not None and block.page != page
            score = 0.8 + 1.2 * is_exact + 0.4 * opens + _closeness(span, captions, link.object) - 0.5 * away
            yield Place(span, score + 0.1 * (start == block.start))

    def _plain_end(self, link: Link, hit: Stretch) -> int:
        index, key = self._index, fold(link.ends)
        ahead = Stretch(hit.start, index.around(hit, 2 * REACH).end)
        if key:
            last = next(index.occurrences(key, ahead), None)
            match = None if last else best_match(index, key, ahead, 0.6)
            if end := last.end if last else match.pieces[-1].end if match else 0:
                return index.line_span(Stretch(hit.start, index.line_at(max(end, hit.end) - 1).end), link.ends).end
        texts = (span for text in link.note + link.source for span in printed_spans(self._document, text, ahead))
        stop = min((span.start for span in texts if span.start > index.offset(hit.end - 1)), default=len(index.text))
        end = self._document.block_at(index.offset(hit.end - 1)).end
        if link.object == "table":
            end = rows_end(self._document, end, stop)
        return index.offset(hit.start) + len(index.text[index.offset(hit.start) : min(end, stop)].rstrip())


def rows_end(document: Document, end: int, stop: int) -> int:
    """Where the paragraphs after `end` stop reading like a table's rows."""
    for at in range(bisect_left(document.blocks, end, key=lambda block: block.start), len(document.blocks)):
        block = document.blocks[at]
        words = document.text[block.start : min(block.end, stop)].split()
        figures = sum(any(map(str.isdigit, word)) for word in words)
        if (
            block.start >= stop
            or block.kind is not Kind.PARAGRAPH
            or 3 * figures < len(words)
            or words[-1].endswith(".")
        ):
            break
        end = block.end
    return end


def _closeness(span: Span, captions: Sequence[Span], kind: str) -> float:
    """1 for an object that touches its caption on the usual side, falling to 0 with distance."""
    best = 0.0
    for caption in captions:
        is_above = caption.start < span.start
        distance = max(span.start - caption.end, caption.start - span.end, 0)
        best = max(best, _BESIDE / (_BESIDE + distance) - 0.1 * (is_above != (kind == "table")))
    return best
