"""Model-labelled cases, one a line: reference :: replies that pass :: replies that fail :: the question, if any."""
# ruff: noqa: E501

import pytest

from structlift.answering.grading import grade

FIGURES = """
-3.5% :: -3.5% | −3.5 % | (3.5%) | (3.5)% | minus 3.5 percent | It fell by 3.5%. | a 3.5% decline | -3.5 :: 35 | 3.5% | -35% | It rose by 3.5% | It fell to 3.5% | -$3.5
(1,200) :: -1200 | -1,200 | $(1,200) | ($1,200) | a loss of 1,200 | The result was (1,200). | negative 1200 :: 12.00 | 1,200 | -120 | (1,201)
1,200 million :: 1.2 billion | 1.2bn | 1,200,000,000 | $1,200m | 12亿 | 1200 mn | 1.2e9 :: 1.2 million | 1,200 billion | 1.3 billion | 1.2 | 1 billion
$23.7 billion :: 23.7 billion dollars | USD 23.7bn | $23,700 million | US$23.7B | $23,679 million | Revenue was $23.7 billion, up from $23.1 billion. :: €23.7 billion | $23.7 million | $24 billion | $23.8 billion | 23.7%
1234.5 :: 1,234.5 | 1.234,5 | 1 234,5 | 1'234.5 | 1234.50 | ١٢٣٤٫٥ | １２３４．５ :: 12345 | 1.2345 | 1234.6
3.5 :: 3,5 | 3.46 | 3.50 | about 3.5 :: 3.56 | 3.44 | 4 | 3 | 35 | 3-5 | 13.5
27.64% :: 27.6% | 0.2764 | 27.64 per cent :: 28% | 27.5% | 27.64 percentage points
2 :: two | Two. | There are 2 of them. | 2.0 | 二 | 两个 :: 2.4 | 12 | 22 | twenty-two | 0.2 | 1 or 2 | 2 or 3 | 1, 2, 3 | 2 3 4 | 2-3 | not 2 | between 2 and 5
0 :: zero | 0.0 :: 0.4 | 10
125 :: one hundred and twenty-five | 一百二十五 | 125 (see Table 4) | Table 4 gives 125. | 100 + 25 = 125 | 125 out of 300 :: one hundred | 125 + 25 = 150 | 120, 125 or 130 | It was 120 in May and 125 in June.
120000 :: 12万 | 1,20,000 | 120k | 1.2 lakh | 十二万 | one hundred twenty thousand :: 12亿 | 12,000
3.5亿元 :: 350 million yuan | 收入为3.5亿元。 | 35000万元 :: 3.5万元 | 3.5亿元或4亿元
284,617 :: $284,617 million | 284617 :: 284,616 | 284
48.2 million :: 48.2 | €48.2 million :: 48.2 billion :: What was revenue, in millions?
decreased by 3% :: -3% | down 3% | It fell 3 percent. :: increased by 3% | 3% | decreased by 4%
6,352 :: It decreased by 6,352. | -6,352 :: 6,325 :: By how much did assets decrease?
(738) :: -738 | a net loss of $738 million :: 738 :: What was net income (loss)?
47 ns :: 47 nanoseconds | 47ns | 47 | 0.047 μs :: 47 ms | 47 kg | 74 ns
1.5 km :: 1,500 m | 1500 metres :: 1.5 m | 1.5 miles
Seventy (70) days :: 70 days | seventy days | 70 :: 70 months | 17 days
54 months :: 4.5 years | fifty-four months :: 54 years | 54 days
14 vessels :: 14 | fourteen | The fleet has 14 vessels. :: 14 ports | 41 vessels
more than 200 :: over 200 | 200+ :: fewer than 200 | no more than 200
714 - 268 = 446 :: 446 :: 714 | 268
6.5-8cm :: 6.5 to 8 cm | between 6.5 and 8 centimetres :: 6.5 cm | 8 to 9 cm
from 10 to 12 :: It went from 10 to 12. :: from 12 to 10
412 :: In 2021, the 3 plants employed 412 people. | 412 people. They work in shifts. :: In 2021 there were 3. | 398. 412. 420. :: How many did the 3 plants employ in 2021?
11:47AM :: 11:47 am | at 11:47 a.m. :: 11:47 PM | 11:48AM
Section 4.2.1 :: It is in section 4.2.1. :: Section 4.2.2 | Section 4.2
Table 5 :: See Table 5. :: Figure 5 | Table 6
26 :: The north had 12 and the south 14, so the total is 26. | There were 26. This includes 12 in the north. :: The north had 26 and the south 14, so the total is 40. | one, 26 | from 20 or 26
north 5, south 7 :: 5 in the north and 7 in the south :: north 7, south 5
61.4% :: According to Table 3, the **load factor** in 2031 was **61.4%**, compared with 58.0% in 2030. | 61.4% (up 3.4 points) | The load factor rose from 58.0% to 61.4%. :: The load factor fell from 61.4% to 58.0%. | Load factor; 58.0; 61.4; 63.2 :: What was the load factor in 2031?
31 :: 31 burrows :: 31.3 | 31.3%
within 36 hours :: 36 hours :: after 36 hours | 36 days
3.5 metres :: No deeper than 3.5 metres. | It should not exceed 3.5 m. :: not 3.5 metres | deeper than 3.5 metres | 3.5 ha
€6.4 million :: It spent €6.4 million, on forty trailers. :: It spent €6.4 million and €7.1 million.
45% :: a 45% reduction :: 54% :: What discount do residents get?
XR-7 :: xr7 | They used XR 7. :: XR-6 | XR-6 and XR-7 | XR-7.5
"""
DATES = """
June 17th, 2032 :: 17 June 2032 | 2032-06-17 | 6/17/2032 | 17.06.2032 | Jun. 17, 2032 | 2032年6月17日 | It was signed on the 17th of June, 2032. :: June 2032 | June 18, 2032 | 17 June 2033 | 2032 | 17 May 2032 | 17 June 2032 or 3 May 2032
March 2021 :: Mar 2021 | 31 March 2021 :: May 2021 | March 2020
2022 :: in 2022 | 4 June 2022 | It opened in 2022 with 40 staff. :: 2021 | 2021 or 2022 | 2020, 2021, 2022 | 2,022.4
May :: In May. :: June
"""
STANCES = """
Yes :: yes. | Yes, it does cover them. | **Yes** | True | It does. | The answer is yes. | Based on the context, yes. | 是的。 | Yes, there is no limit. :: No | yes and no | Yes or no | yes/no | Yes. No. | Not answerable | Yesterday | It does not. | eyes | Maybe
No :: No. | No, it does not. | no it doesn't | False | It does not. | No, the document does not mention it. | 不是 | Answer: No :: Not answerable | No. 5 | Yes | No information is given. | Nobody knows | November | no or yes | No idea
Yes, tickets are collected at the station. :: Yes :: No
Not answerable :: not answerable. | Unanswerable | I don't know. | The context does not mention the budget. | This cannot be determined from the text. | There is no information about that. | N/A | Unknown | Not specified. | I'm sorry, but I can't answer that. | The text covers 2020. The budget is not stated in the document. | 文中未提及。 | Sorry, not answerable | No fare is mentioned in the context. | None of the passages give it. :: No | 42 | Paris | Not answerable, but probably 42 | Paris. Not answerable. | 42 or not answerable | The cause is unknown bacteria.
Paris :: Paris. The document does not say why. :: Not answerable | The context does not say whether it is Paris. | I don't know, maybe Paris | Paris. Not answerable.
decreased :: Decrease | It fell. | significantly decreased | Pain was significantly lower with the drug than with placebo. :: increased | no significant difference | increased or decreased | It did not decrease. | It was lower, but not significantly.
significantly increased :: increased | Higher | It increased at follow-up. :: significantly decreased | no significant increase | increased, decreased, no significant difference
no significant difference :: No difference | There was no statistically significant difference. | The groups did not differ. | unchanged | not significantly different | No significant difference. :: significant difference | increased | No | Not answerable | decreased or no significant difference
"""
PHRASES = """
Paris :: paris | The capital is Paris. | Paris, not London | It is Paris, which lies on the Seine. | According to the report, Paris is the capital. | The capital is Paris and it is large. | <think>Rome or Paris?</think>Paris | Paris [1] | Rome was ruled out. Answer: Paris :: not Paris | It isn't Paris. | Paris is not the capital. | Paris or London | London or Paris | London, Paris, Rome | Paris, London | London and Paris | Rome Paris Oslo | Paris/London | London rather than Paris | Maybe Paris | Parisian | It is one of London, Paris, Rome. | neither London nor Paris | Paris. London. Rome.
red :: Red. | The light turns red. :: red, green | green and red | red or blue | bored
Ines Varga :: Dr. Ines Varga | Inés Varga | Ines Varga, the chief executive | Varga, Ines | The chair is Ines Varga. :: Ines Holt | Ines Varga and Tom Holt | Ines Holt and Tom Varga
Tom Holt :: Tom Holt. He joined the board after a long career in shipping, insurance and harbour management, chairs its audit committee, sits on the safety panel, advises the regional transport ministry, and lectures on maritime law at two northern universities. :: The board met nine times. Ines Varga chairs meetings. Tom Holt keeps the accounts. Members retire by rotation every third year.
dovrin :: The hill cellar, or dovrin :: A clamp, or dovrin :: What is a hill cellar called?
Marl :: Marl was not inspected. :: Marl is not missing. | Marl is not the answer. | It is not Marl. :: Which island is missing?
with food :: It should be taken with food. :: It should be taken without food. :: How should it be taken?
Orle Freight Group :: Orle F. Group | It is Orle Freight. :: Orle Marine Group
Marn :: The capital is Marn, a port. :: The capital is Marn, Orle or Quill. | The capital is one of these: Marn, Orle, Quill. :: What is the capital?
5 mg twice daily :: 5 mg, twice daily :: 5 mg once daily
1 :: one :: F1
Party A :: It is Party A. :: Party B | a party
A :: a | Option A | It is A. :: B | A dozen, 45
North :: North is larger than South. | The North region :: South is larger than North. | North or South | North and South | South :: Which region is larger, North or South?
Harwick :: The plant that did not meet its target was Harwick. | Harwick did not meet it. :: not Harwick :: Which plant did not meet its target?
apples, pears and plums :: plums, apples, pears | They grow pears, plums, and apples. | 1. Plums\\n2. Apples\\n3. Pears :: apples and pears | apples, pears, plums, figs | apples, pears or plums
['21', '23', '28'] :: 28, 21 and 23 | 21,23,28 :: 21, 23 | 21, 23, 24, 28
['Gate 3', 'Gate 8'] :: gates 3 and 8 | gate 8 and gate 3 :: Gate 3
Tidal Warning Network (TWN) :: TWN | Tidal Warning Network :: Network
Varga's lemmas :: Varga’s lemma :: Holt's lemmas
The Thirty-first Congress :: the 31st Congress :: The Thirty-fifth Congress
a<b :: a < b :: a>b | b<a
x < y :: It holds when x<y. :: y < x
C++ :: It is written in C++. :: C | C#
not remediated :: It has not been remediated. :: It has been remediated.
The capital of Veloria is Marn. :: Marn :: Veloria | capital | Oslo
The spoilage rate in 2031 was 2.07%. :: 2.07% :: 2031 | 2.7%
The plant at Orle closed because of flooding. :: flooding | Because it flooded. :: Orle | drought :: Why did the plant at Orle close?
Offers advice on the rarest mosses grown at the nursery. :: It gives advice on the rarest mosses grown at the nursery. :: It offers maps of the nursery.
Increased silting in our east channel. :: Higher silting in the east channel :: Decreased silting in the east channel
北京 :: 首都是北京。 | 根据文档，该国目前的首都和政治中心是北京。 | 北京市 :: 南京 | 不是北京 | 北京或上海 | 上海、北京、广州 | 京北
東京 :: 首都は東京です。 :: 京都 | 東京ではありません
กรุงเทพ :: เมืองหลวงคือกรุงเทพ :: เชียงใหม่ | กรุงเทพหรือเชียงใหม่
서울 :: 수도는 서울입니다. :: 부산
किताब :: यह किताब है। :: कुतुब | किताब नहीं
Москва :: Столица — Москва. :: не Москва | Москва или Казань
"""


def cases():
    for line in (FIGURES + DATES + STANCES + PHRASES).splitlines():
        if line:
            reference, right, wrong, *question = line.replace("\\n", "\n").split(" :: ")
            for replies, verdict in ((right, True), (wrong, False)):
                for reply in replies.split(" | "):
                    yield reply, reference, "".join(question), verdict


@pytest.mark.parametrize(("reply", "reference", "question", "verdict"), list(cases()))
def test_case(reply, reference, question, verdict):
    assert grade(reply, reference, question=question) is verdict
