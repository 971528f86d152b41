site_name: consensus
site_description: Exact, checked and fast rank aggregation, multi-winner voting and fair selection
theme: readthedocs
strict: true
validation:
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn
exclude_docs: |
  reference.py
  __pycache__/
hooks:
  - docs/reference.py
nav:
  - Home: index.md
  - Walk-throughs:
      - A society's meeting: walkthroughs/officer.md
      - A selection panel: walkthroughs/panel.md
      - A leaderboard: walkthroughs/leaderboard.md
      - A city's budget: walkthroughs/city.md
      - A council from party lists: walkthroughs/council.md
      - A citizens' panel: walkthroughs/assembly.md
      - A board by lottery: walkthroughs/federation.md
      - A hiring audit: walkthroughs/hiring.md
      - A search team: walkthroughs/search.md
      - A simulation: walkthroughs/researcher.md
  - Basics:
      - command.md
      - library.md
      - formats.md
      - reports.md
      - publishing.md
  - Ballots:
      - rules.md
      - statutes.md
      - meetings.md
      - quotas.md
      - parity.md
      - axioms.md
      - budgets.md
  - Scores:
      - scores.md
      - shortlists.md
      - weights.md
      - counterfactual.md
      - queries.md
      - recommending.md
  - Parties and lots:
      - apportionment.md
      - lotteries.md
  - Audits:
      - audits.md
      - learn.md
  - Research:
      - studies.md
      - batch.md
      - testing.md
  - Reference:
      - reference.md
      - glossary.md
      - benchmarks.md
      - architecture.md
