/* junit.c: the results as JUnit XML, for a CI system to show. */
#include "escape.h"
#include "results.h"

static void put_failure(FILE *out, const json_t *result)
{
    const json_t *problems = json_object_get(result, "problems"), *problem;
    fputs("<failure message=\"", out);
    test_put_markup(out, json_string_value(json_array_get(problems, 0)));
    fputs("\">", out);
    size_t i;
    json_array_foreach(problems, i, problem) {
        test_put_markup(out, json_string_value(problem));
        fputc('\n', out);
    }
    if (json_object_get(result, "accept") && !json_is_true(json_object_get(result, "blocked"))) {
        fputs("To accept it: ", out);
        test_put_markup(out, cli_json_text(result, "accept"));
    }
    fputs("</failure>", out);
}

static void put_case(FILE *out, const json_t *result, void *suite)
{
    fputs("  <testcase classname=\"", out);
    test_put_markup(out, json_string_value(suite));
    fputs("\" name=\"", out);
    test_put_markup(out, cli_json_text(result, "name"));
    fprintf(out, "\" time=\"%.3f\">", json_number_value(json_object_get(result, "seconds")));
    if (test_status_of(result) == TEST_FAILED)
        put_failure(out, result);
    fputs("</testcase>\n", out);
}

kiln_status test_write_junit(const test_results *results, FILE *out, kiln_error *err)
{
    json_t *suite = kiln_json_print("%s", results->suite);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    for (int level = 0; level < 2; level++) {
        fputs(level ? " <testsuite name=\"" : "<testsuites name=\"", out);
        test_put_markup(out, json_string_value(suite));
        fprintf(out, "\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" time=\"%.3f\">\n",
                json_object_size(results->rows), results->counts[TEST_FAILED], results->seconds);
    }
    const kiln_status status = test_results_print(results, TEST_STATUSES, put_case, out, suite, err);
    fputs(" </testsuite>\n</testsuites>\n", out);
    json_decref(suite);
    return status;
}
