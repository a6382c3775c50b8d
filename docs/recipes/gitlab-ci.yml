# Save as .gitlab-ci.yml, and set the CI/CD variable GRADER_GIT to the address of
# grader's repository.
#
# To use only one machine, remove the `shard` job. Then give `merge` the line
# `needs: [install]`, and the script `bin/grader --junit junit.xml --html report.html`.
default:
  image: rust:1

install:
  stage: build
  script:
    - cargo install --locked --git "$GRADER_GIT" grader --root .
  artifacts:
    paths: [bin/grader]

shard:
  needs: [install]
  parallel: 3
  script:
    # A failing case does not fail this job. The merge job decides the result.
    - bin/grader --shard auto --json "shard-$CI_NODE_INDEX.json" || test -s "shard-$CI_NODE_INDEX.json"
  artifacts:
    paths: [shard-*.json]

merge:
  needs: [install, shard]
  script:
    - bin/grader merge shard-*.json --junit junit.xml --html report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
