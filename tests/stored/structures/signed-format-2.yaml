format: 2
labelled_by: {outline: people, links: model, continuations: people}
outline:
- {level: 1, title: Discharge, page: 1, starts: The river rose in the, printed: Flow, at: [0, 4]}
links:
- {object: table, page: 2, starts: Month Metres, caption: [Table 1. Depth by month]}
continuations:
- {object: paragraph, ends: rose in the, starts: second half, page: 1, next_page: 2}
