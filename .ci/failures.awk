# Repeats the first lines of each failed test in the output of `go test`.
# Parallel tests print theirs far from the verdict, and often only a log's end is kept.
/^=== (RUN|CONT|NAME)/ { test = $3; next }
/^ *--- FAIL/ { test = $3; failed[++count] = test; next }
/^ *--- |^[^ \t]/ { test = "" }
test != "" && NF && lines[test]++ < 30 { said[test] = said[test] "\n" substr($0, 1, 240) }
END { for (i = 1; i <= count; i++) print "--- FAIL: " failed[i] said[failed[i]] }
