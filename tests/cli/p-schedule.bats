#!/usr/bin/env bats

# shellcheck source=tests/cli/helpers.bash
source "$BATS_TEST_DIRNAME/helpers.bash"

@test "prints a line for each epoch" {
  [[ $(p-schedule --epochs 4 --start 2 | xargs) == "0 0 1 0 2 1 3 1" ]]
  [[ $(p-schedule --epochs 4 --start 0 --end 2 --final 0.5 --shape linear | cut -f 2 | xargs) == "0 0.25 0.5 0.5" ]]
}

@test "values out of range are usage errors" {
  refuses 2 "--epochs is required" p-schedule
  refuses 2 "--final must be from 0 to 1" p-schedule --epochs 4 --final 1.5
  refuses 2 "--rate must be from 0" p-schedule --epochs 4 --rate -1
  refuses 2 "--start 3 is past the end" p-schedule --epochs 4 --start 3 --end 2
  refuses 2 "--end 5 is past" p-schedule --epochs 4 --end 5
  refuses 2 "takes a whole number" p-schedule --epochs 2.5
}

@test "--json lists p" {
  p-schedule --epochs 3 --start 1 --final 0.5 --json | holds '.p == [0, 0.5, 0.5]'
}
