name: profdiff
description: Profiles a change against its base, comments with the causes, and fails on a regression.
branding:
  icon: activity
  color: orange

inputs:
  command:
    description: The command to measure. It runs in a worktree of each commit.
    required: true
  build:
    description: A shell command that builds each commit.
    default: ''
  base:
    description: The revision to compare with. By default the pull request's base, or the commit before the push.
    default: ''
  profiler:
    description: As for --profiler. The action installs callgrind and perf.
    default: callgrind
  threshold:
    description: A smaller regression passes.
    default: 1%
  options:
    description: Further options of 'profdiff run', one on each line, such as --allow=^log_.
    default: ''
  store:
    description: A SQLite file or a ClickHouse address, to which the runs of both commits are added.
    default: ''
  undecided:
    description: Whether a gate that cannot judge should 'fail' or 'pass'.
    default: fail
  name:
    description: Names the artefact and marks the comment. Each use of the action in a workflow needs its own.
    default: profdiff
  comment:
    description: Whether to comment on the pull request.
    default: 'true'
  token:
    description: For the comment. It needs the permission to write pull requests.
    default: ${{ github.token }}

outputs:
  status:
    description: The gate's exit status. 0 is a pass, 1 a regression, 2 an error, and 3 that it cannot judge.
    value: ${{ steps.compare.outputs.status }}
  results:
    description: The directory that holds comment.md and report.html.
    value: ${{ steps.compare.outputs.results }}

# Inputs reach the script as variables, so that no text of theirs is run as part of it.
runs:
  using: composite
  steps:
    - name: Install profdiff
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/ci-step" install'
      env:
        PROFDIFF_PROFILER: ${{ inputs.profiler }}

    - name: Compare
      id: compare
      shell: bash
      run: PROFDIFF_RESULTS=$RUNNER_TEMP/$PROFDIFF_NAME "$GITHUB_ACTION_PATH/scripts/ci-step" compare
      env:
        PROFDIFF_NAME: ${{ inputs.name }}
        PROFDIFF_COMMAND: ${{ inputs.command }}
        PROFDIFF_BUILD: ${{ inputs.build }}
        PROFDIFF_BASE: ${{ inputs.base || github.event.pull_request.base.sha || github.event.before }}
        PROFDIFF_PROFILER: ${{ inputs.profiler }}
        PROFDIFF_THRESHOLD: ${{ inputs.threshold }}
        PROFDIFF_OPTIONS: ${{ inputs.options }}
        PROFDIFF_STORE: ${{ inputs.store }}

    - name: Keep the page
      id: upload
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.compare.outputs.results }}

    - name: Comment
      if: inputs.comment == 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/ci-step" comment'
      env:
        PROFDIFF_NAME: ${{ inputs.name }}
        PROFDIFF_RESULTS: ${{ steps.compare.outputs.results }}
        PROFDIFF_REPORT_URL: ${{ steps.upload.outputs.artifact-url }}
        PROFDIFF_PULL_REQUEST: ${{ github.event.pull_request.number }}
        PROFDIFF_TOKEN: ${{ inputs.token }}

    - name: Gate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/ci-step" gate'
      env:
        PROFDIFF_RESULTS: ${{ steps.compare.outputs.results }}
        PROFDIFF_UNDECIDED: ${{ inputs.undecided }}
