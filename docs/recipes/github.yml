# Save as .github/workflows/grade.yml, and set the repository variable GRADER_GIT
# to the address of grader's repository.
name: Grade

on: [push, pull_request]

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - name: Install grader
        run: cargo install --locked --git "$GRADER_GIT" grader
        env:
          GRADER_GIT: ${{ vars.GRADER_GIT }}
      - name: Allow the whole sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Failures become annotations, and the table goes to the job's summary.
      - run: grader --html report.html
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.html
