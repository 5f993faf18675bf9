format: 1
labelled_by: people
outline:
- {level: 1, title: Flow, page: 1, starts: The river rose in the}
links:
- {object: table, page: 2, starts: Month Metres, caption: [Table 1. Depth by month]}
continuations:
- {object: paragraph, ends: rose in the, starts: second half, page: 1, next_page: 2}
