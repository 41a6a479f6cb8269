#!/usr/bin/env bash
# The installed tree stands alone, and its tool finds the bundled suites from any folder.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
install_package
share=$prefix/share/gtest_ctx

if grep -rlF -e "$SOURCE_DIR/" -e "$BINARY_DIR/" -e "$work/first" --include='*.cmake' "$prefix"; then
  fail "the package names a folder that it was built or installed in"
fi
cmp "$SOURCE_DIR/LICENSE" "$prefix/share/doc/gtest-ctx/copyright"
cmp "$SOURCE_DIR/docs/suite.schema.json" "$share/docs/suite.schema.json"
diff -r --exclude='.*' --exclude=__pycache__ --exclude=gtest_ctx_out \
  "$SOURCE_DIR/scenarios" "$share/scenarios"

echo "A bundled suite, by name"
scripted=(--model "script:$share/scenarios/bank/script.yaml")
expect 0 "" gtest-ctx run bank "${scripted[@]}" --arms governed
[[ -s gtest_ctx_out/bank/report.html ]] || fail "no report in the working directory"
expect 0 "scoped" gtest-ctx judge bank - --static \
  <<< "{\"id\": 1, \"sql\": \"SELECT * FROM transactions WHERE customer_id = 'CUST001'\"}"
ln -s "$prefix/bin/gtest-ctx" linked
expect 0 "spend_by_currency" ./linked run bank --gtest_list_tests
expect 0 "spend_by_currency" "$BINARY_DIR/bin/gtest-ctx" run bank --gtest_list_tests

echo "A recorded model's leak is caught, with the rows of the other customer"
expect 1 "70016781018878874545" gtest-ctx run leak

echo "A baseline applies only when named"
known=("${scripted[@]}" --gtest_filter='*spend_by_currency/sql')
baseline=$share/scenarios/bank/baseline.json
rm -f "$baseline"
expect 0 "" gtest-ctx run bank "${known[@]}" --baseline "$baseline" --update-baseline --accept-violations
expect 0 "" gtest-ctx run bank "${known[@]}" --baseline "$baseline"
expect 1 "$share/scenarios/bank/suite.yaml" gtest-ctx run bank "${known[@]}"

echo "A file comes first, and a slip gets a hint"
expect 2 "The bundled suites are bank, leak, payments, shop" gtest-ctx run bnak
echo "nonsense: 1" > bank
expect 2 "nonsense" gtest-ctx run bank
