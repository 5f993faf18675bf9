format: 1
labelled_by: model
outline:
- {level: 1, title: Flow, page: 1}
- {level: 2, title: Depth, page: 2, ignorable: true}
links:
- {object: table, page: 2, bbox: [100, 200, 900, 400], starts: Month Metres, caption: [Table 1. Depth by month], note: ['Note: measured at noon.'], source: ['Source: water board.']}
continuations:
- {object: paragraph, ends: rose in the, starts: second half, page: 1, next_page: 2}
