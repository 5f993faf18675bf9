format: 1
labelled_by: model
outline:
- {level: 1, title: Chapter 7 Curing and Storing Orrel, page: 1}
- {level: 2, title: 7.1 The Root After Harvest, page: 1}
- {level: 3, title: 7.1.1 Structure, page: 1}
- {level: 3, title: 7.1.2 Respiration, page: 2}
- {level: 3, title: 7.1.3 Water Loss, page: 2}
- {level: 3, title: 7.1.4 Dormancy, page: 2}
- {level: 2, title: 7.2 Curing, page: 3}
- {level: 3, title: 7.2.1 How Wounds Heal, page: 3}
- {level: 3, title: 7.2.2 Methods, page: 3}
- {level: 4, title: Field curing, page: 3}
- {level: 4, title: Smoke-loft curing, page: 3}
- {level: 4, title: Forced-air curing, page: 3}
- {level: 3, title: 7.2.3 Choosing the Conditions, page: 4}
- {level: 2, title: 7.3 Stores, page: 4}
- {level: 3, title: 7.3.1 Traditional Stores, page: 4}
- {level: 4, title: Clamps, page: 4}
- {level: 4, title: Hill cellars, page: 4}
- {level: 3, title: 7.3.2 Ventilated Stores, page: 5}
- {level: 4, title: Layout, page: 5}
- {level: 4, title: Airflow, page: 5}
- {level: 5, title: Example 7.1, page: 5, ignorable: true}
- {level: 3, title: 7.3.3 Refrigerated Stores, page: 5}
- {level: 3, title: 7.3.4 Matching the Cultivar to the Store, page: 6}
- {level: 2, title: 7.4 Losses in Store, page: 6}
- {level: 3, title: 7.4.1 Diseases, page: 6}
- {level: 4, title: Grey sleeve, page: 6}
- {level: 4, title: Weeping rot, page: 7}
- {level: 4, title: Crown mould, page: 7}
- {level: 3, title: 7.4.2 Disorders, page: 7}
- {level: 4, title: Glassiness, page: 7}
- {level: 4, title: Black heart, page: 7}
- {level: 3, title: 7.4.3 Measuring Losses, page: 7}
- {level: 2, title: 7.5 Taking the Crop Out of Store, page: 8}
- {level: 2, title: Summary, page: 8}
- {level: 2, title: Review Questions, page: 8}
- {level: 2, title: Further Reading, page: 8}
links:
- object: figure
  page: 1
  caption:
  - Figure 7.1 Cross-section of a mature root of the cultivar Dunmore Red, stained with iodine to show the starch.
  source:
  - Photograph by Ilse Varnhagen.
- object: table
  page: 2
  starts: Cultivar | 5 °C | 10 °C | 15 °C | 20 °C Dunmore Red | 12 | 18 | 28 | 43
  caption:
  - Table 7.1 Heat of respiration of four cultivars (watts per tonne)
  note:
  - 'Note: Measured on cured roots 30 days after lifting. For freshly lifted roots, multiply by 2.5.'
  source:
  - 'Source: Adapted from Okonde and Brill (1998).'
- object: table
  page: 4
  starts: Temperature (°C) | Relative humidity
  caption:
  - Table 7.2 Days needed to form a complete cork layer
  note:
  - '* Not recommended: black heart develops in large roots at this temperature. n.c., not complete after 28 days.'
  source:
  - 'Source: Tavish Research Station, Bulletin 44.'
- object: figure
  page: 5
  caption:
  - Figure 7.2 A clamp (left) and a hill cellar at Upper Senn (right), in section. Arrows show the movement of air on a cold night.
  source:
  - Redrawn from Maddern (1974).
- object: table
  page: 6
  starts: Cultivar | Season | Dry matter (%) | Dormancy (weeks) | Storage life (months) | Resistance to grey sleeve Early Sefton | Early | 21 | 5 | 2 | 2
  caption:
  - Table 7.3 Storage characteristics of the principal cultivars
  note:
  - 'Note: Dormancy was measured at 15 °C and storage life at 4 °C. Resistance is scored from 1 (very susceptible) to 9 (almost immune).'
  source:
  - 'Source: Kelmar Seed Board, Recommended List, 2016.'
- object: table
  page: 7
  starts: Type of store | Water loss | Rot | Sprouting | Rodents | Total Clamp | 3.1 | 9.4 | 2.2 | 3.8 | 18.5
  caption:
  - Table 7.4 Loss after four months in 212 farm stores (percentage of the weight stored)
- object: table
  page: 8
  starts: Type of store | Water loss | Rot | Sprouting | Rodents | Total Ventilated, loose pile | 4.2 | 2.7 | 0.6 | 0.1 | 7.6
  note:
  - 'Note: Stores that were flooded during the survey have been left out.'
  source:
  - 'Source: Upland Farm Survey, winter of 2011–12.'
continuations:
- object: table
  page: 7
  ends: Hill cellar | 2.6 | 5.0 | 1.3 | 1.2 | 10.1
  next_page: 8
  starts: Type of store | Water loss | Rot | Sprouting | Rodents | Total Ventilated, loose pile | 4.2 | 2.7 | 0.6 | 0.1 | 7.6
