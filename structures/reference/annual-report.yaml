format: 1
labelled_by: model
outline:
- {level: 1, title: STRATEGIC REPORT, page: 1}
- {level: 2, title: The year in brief, page: 1}
- {level: 2, title: Chair's statement, page: 1}
- {level: 2, title: Operating review, page: 2}
- {level: 3, title: Passenger Services, page: 2}
- {level: 4, title: Performance, page: 2}
- {level: 4, title: Investment, page: 2}
- {level: 4, title: Outlook, page: 2}
- {level: 3, title: Freight, page: 2}
- {level: 4, title: Performance, page: 2}
- {level: 4, title: Investment, page: 3}
- {level: 4, title: Outlook, page: 3}
- {level: 3, title: Harbours and Marine, page: 3}
- {level: 4, title: Performance, page: 3}
- {level: 4, title: Investment, page: 4}
- {level: 4, title: Outlook, page: 4}
- {level: 2, title: The fleet, page: 4}
- {level: 2, title: Financial review, page: 5}
- {level: 3, title: Results, page: 5}
- {level: 3, title: Cash flow and funding, page: 5}
- {level: 4, title: Cash flow, page: 5}
- {level: 4, title: Borrowing facilities, page: 6}
- {level: 4, title: Dividend, page: 6}
- {level: 2, title: Sustainability, page: 6}
- {level: 3, title: Emissions, page: 6}
- {level: 3, title: People and safety, page: 6}
- {level: 4, title: Our workforce, page: 6}
- {level: 4, title: Safety, page: 6}
- {level: 2, title: Principal risks, page: 7}
- {level: 1, title: GOVERNANCE, page: 7}
- {level: 2, title: The Board, page: 7}
- {level: 2, title: Committee reports, page: 7}
- {level: 3, title: Audit Committee, page: 7}
- {level: 4, title: Membership, page: 7}
- {level: 4, title: Work during the year, page: 8}
- {level: 3, title: Remuneration Committee, page: 8}
- {level: 4, title: Membership, page: 8}
- {level: 4, title: Work during the year, page: 8}
- {level: 1, title: FINANCIAL STATEMENTS, page: 8}
- {level: 2, title: Consolidated balance sheet, page: 8}
- {level: 2, title: Notes to the financial statements, page: 9}
- {level: 3, title: 1. Accounting policies, page: 9}
- {level: 4, title: Revenue, page: 9}
- {level: 4, title: Depreciation, page: 9}
- {level: 3, title: 2. Pensions, page: 9}
- {level: 3, title: 3. Borrowings, page: 10}
- {level: 3, title: 4. Commitments and contingencies, page: 10}
- {level: 3, title: 5. Events after the year end, page: 10}
- {level: 1, title: SHAREHOLDER INFORMATION, page: 10}
links:
- object: table
  page: 1
  starts: '| 2024 | 2023 | Change Revenue (€m) | 214.6 | 198.3 | 8.2%'
  note:
  - Net debt excludes lease liabilities. The dividend for 2024 includes a proposed final payment of 9.5 cents.
- object: figure
  page: 2
  caption:
  - Figure 1. Passengers carried by month, 2023 and 2024
  source:
  - 'Source: Company ticketing records.'
- object: table
  page: 3
  starts: Route | Crossing (minutes) | Passengers (thousands) | Cars (thousands) | Sailings operated (%) Port Ellery to Great Tern | 25 | 1,418 | 362 | 99.1
  caption:
  - Table 1. Traffic and reliability by route, 2024
  note:
  - (a) Operated under the public service contract.
  - (b) Vehicles are lifted aboard by crane and are counted as freight.
  source:
  - 'Source: Returns to the Islands Transport Authority.'
- object: table
  page: 4
  starts: Vessel | Built | Passengers | Cars | Speed (knots) | Home port Aurelia Voss | 2024 | 600 | 90 | 13.0 | Port Ellery
  caption:
  - Table 2. Vessels in service at 31 December 2024
- object: table
  page: 5
  starts: Vessel | Built | Passengers | Cars | Speed (knots) | Home port Dunlin | 2006 | 150 | 18 | 9.0 | Great Tern
  note:
  - '* Freight ship; the passenger figure is the number of drivers'' berths.'
  - † Relief vessel, chartered from Ansgar Shipping until March 2028. All other vessels are owned.
- object: table
  page: 5
  starts: Division | Revenue
  caption:
  - Table 3. Results by division (€ million)
  note:
  - 'Note: Revenue is from outside customers only. Harbour dues of €8.7 million charged between divisions have been eliminated.'
- object: figure
  page: 6
  caption:
  - Figure 2. Direct emissions per passenger kilometre, 2019 to 2024
  note:
  - 'Note: The figures for 2020 and 2021 are distorted by low passenger numbers. Chartered landing craft are excluded.'
  source:
  - 'Source: Fuel delivery records, verified by Lindqvist Marine Assurance.'
- object: table
  page: 7
  starts: Risk | Possible effect | What we do about it | Trend Major accident at sea | Loss of life; loss of our licence | Audited safety system; weekly drills | Stable
- object: table
  page: 8
  starts: Director | Salary or fee | Bonus | Pension | Total Tobias Renwick | 412 | 165 | 41 | 618
  caption:
  - Table 4. Directors' pay for 2024 (€ thousand)
  note:
  - (1) From 1 April 2024. She also received €28,000 towards the cost of moving house, which is not included above.
  - (2) Until 30 April 2024.
- object: table
  page: 9
  starts: '| 2024 | 2023 Vessels | 198.4 | 180.9'
  caption:
  - At 31 December, in millions of euros
  note:
  - The comparative figures have been restated to show fares received in advance separately from other payables.
continuations:
- object: table
  page: 4
  ends: Whimbrel | 1999 | 380 | 58 | 14.5 | Culver Bay
  next_page: 5
  starts: Vessel | Built | Passengers | Cars | Speed (knots) | Home port Dunlin | 2006 | 150 | 18 | 9.0 | Great Tern
