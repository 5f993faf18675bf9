format: 1
labelled_by: model
outline:
- {level: 1, title: Recorded Calls and Scent Speed the Return of the Ashen Prion to Islands Cleared of Rats, page: 1}
- {level: 2, title: Abstract, page: 1}
- {level: 2, title: 1 Introduction, page: 1}
- {level: 2, title: 2 Methods, page: 2}
- {level: 3, title: 2.1 Study system, page: 2}
- {level: 4, title: 2.1.1 Species, page: 2}
- {level: 4, title: 2.1.2 Islands, page: 2}
- {level: 3, title: 2.2 Experimental design, page: 3}
- {level: 4, title: 2.2.1 Calls, page: 3}
- {level: 4, title: 2.2.2 Scent, page: 3}
- {level: 3, title: 2.3 Monitoring, page: 3}
- {level: 4, title: 2.3.1 Visits, page: 3}
- {level: 4, title: 2.3.2 Breeding, page: 3}
- {level: 4, title: 2.3.3 Burrow climate, page: 3}
- {level: 4, title: 2.3.4 Welfare and biosecurity, page: 3}
- {level: 3, title: 2.4 Analysis, page: 4}
- {level: 2, title: 3 Results, page: 4}
- {level: 3, title: 3.1 Visits, page: 4}
- {level: 3, title: 3.2 Occupancy, page: 4}
- {level: 4, title: 3.2.1 Effect of treatment, page: 4}
- {level: 4, title: 3.2.2 Effect of distance, page: 5}
- {level: 3, title: 3.3 Breeding success, page: 5}
- {level: 3, title: 3.4 Origin and fidelity of settlers, page: 6}
- {level: 3, title: 3.5 Conditions in the burrows, page: 6}
- {level: 3, title: 3.6 Costs, page: 6}
- {level: 2, title: 4 Discussion, page: 6}
- {level: 3, title: '4.1 Two cues, two decisions', page: 6}
- {level: 3, title: '4.2 Are the new colonies traps?', page: 7}
- {level: 3, title: 4.3 Limitations, page: 7}
- {level: 3, title: 4.4 Recommendations for managers, page: 7}
- {level: 2, title: 5 Conclusion, page: 7}
- {level: 2, title: Acknowledgements, page: 7}
- {level: 2, title: References, page: 7}
- {level: 2, title: Appendix A Results by island, page: 8}
- {level: 2, title: Appendix B Equipment failures, page: 8}
links:
- object: table
  page: 2
  starts: Island | Area (ha) | Rats removed | Distance to colony (km) | Skua pairs Marl | 64 | 2009 | 3.5 | 0
  caption:
  - Table 1. The six study islands.
  note:
  - Distances are measured over water to the nearer of the two stacks. Skuas were counted in December 2017.
- object: figure
  page: 3
  caption:
  - Figure 1. The Corvane Islands, showing the study islands (filled) and the two surviving colonies (stars). The dashed line is the 200 m depth contour.
  source:
  - 'Base map: Corvane Hydrographic Office, chart 1162.'
- object: figure
  page: 4
  caption:
  - Figure 2. Landings per plot per night in relation to the phase of the moon. Points are means over all seasons and bars are standard errors.
- object: table
  page: 5
  starts: Treatment | Occupied burrows
  caption:
  - Table 2. Burrows occupied by pairs, by treatment and season.
  note:
  - Each treatment had 240 burrows. † Outer Lorn was not inspected in this season because its landing stage had been destroyed by a landslide.
- object: table
  page: 5
  starts: Term | Odds ratio | 95% interval Calls | 8.6 | 4.2 to 17.9
  caption:
  - Table 3. Fixed effects in the model of occupancy (Equation 1), fitted to the seasons from 2019 onwards.
- object: table
  page: 6
  starts: Treatment | Equipment | Labour | Total | Cost per additional pair Control | 21,600 | 30,000 | 51,600
  caption:
  - Table 4. Expenditure on the twelve plots of each treatment over five seasons.
  note:
  - All amounts are in Corvane crowns at 2022 prices. Volunteers' time is valued at the minimum wage.
  source:
  - 'Source: accounts of the Corvane Conservation Trust.'
- object: table
  page: 8
  starts: Island | Treatment | Pairs | Eggs | Fledglings Marl | Calls and scent | 23 | 21 | 15
  caption:
  - Table A1. Pairs, eggs and fledglings in the 2022 season.
  note:
  - 'Note to Table A1: one egg on Gannet Holm was laid in a natural burrow dug beside the loudspeaker and is not counted.'
