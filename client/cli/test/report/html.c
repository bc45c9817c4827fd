/* html.c: the results as one page that needs no other file. Whatever comes from a user is written as text. */
#include "escape.h"
#include "page.h"
#include "results.h"

enum {
    MAX_PICTURE_BYTES = 100 << 20, /* of a page, so that a browser can still open it */
    MAX_FPS = 10,                  /* for a clip's few frames; the least is 1 */
    MAX_FILES = 1000
};

static void put_element(FILE *out, const char *open, const char *text, const char *close)
{
    fputs(open, out);
    test_put_markup(out, text);
    fputs(close, out);
}

static void put_image(FILE *out, const json_t *picture, const char *key, const char *label)
{
    if (!json_object_get(picture, key))
        return;
    fprintf(out, "<img class=\"%s\" alt=\"%s\" ", key, label);
    put_element(out, "src=\"data:image/png;base64,", cli_json_text(picture, key), "\">\n");
}

static void put_picture(FILE *out, const json_t *picture)
{
    const bool has_heat_map = json_object_get(picture, "heat_map");
    const double frames = cli_json_number(picture, "frames"),
                 duration_s = cli_json_number(picture, "duration_s");
    fprintf(out, "<figure class=\"%s%s\"", has_heat_map ? "wide" : "", frames > 1 ? " clip" : "");
    if (frames > 1)
        fprintf(out, " style=\"--frames: %.0f; --shape: %.0f / %.0f; --duration: %gs\"", frames,
                cli_json_number(picture, "width"), cli_json_number(picture, "height"),
                fmin(fmax(duration_s, frames / MAX_FPS), frames));
    fputs("><div class=\"stack\">\n", out);
    put_image(out, picture, "new", "new");
    put_image(out, picture, "old", "old");
    if (json_object_get(picture, "old"))
        fputs("<i></i><label>old<input type=\"range\" autocomplete=\"off\" aria-label=\"How much of the old "
              "picture shows\">new</label>\n",
              out);
    fputs("</div>\n", out);
    put_image(out, picture, "heat_map", "heat map");
    put_element(out, "<figcaption><b>", cli_json_text(picture, "name"), "</b>");
    if (frames > 1)
        fprintf(out, " &middot; %.0f moments of %.3g s", frames, duration_s);
    if (has_heat_map)
        fprintf(out,
                " &middot; FLIP mean %.4f, max %.2f &middot; %.0f bad, %.0f shifted &middot; PSNR %.1f dB",
                cli_json_number(picture, "flip_mean"), cli_json_number(picture, "flip_max"),
                cli_json_number(picture, "bad_pixels"), cli_json_number(picture, "shifted_pixels"),
                cli_json_number(picture, "psnr"));
    fputs("</figcaption></figure>\n", out);
}

static void put_pictures(FILE *out, const json_t *pictures)
{
    fputs("<div class=\"pictures\">\n", out);
    size_t i;
    const json_t *picture;
    json_array_foreach(pictures, i, picture) {
        if (ftello(out) > MAX_PICTURE_BYTES) {
            fputs("<p class=\"note\">This page is full. For these pictures, run the case alone.</p>\n", out);
            break;
        }
        put_picture(out, picture);
    }
    fputs("</div>\n", out);
}

static void put_case(FILE *out, const json_t *result, void *context)
{
    (void)context;
    const char *status = test_status_names[test_status_of(result)];
    fprintf(out, "<section class=\"%s\"><h2><span class=\"status\">%s</span>", status, status);
    put_element(out, "<span class=\"name\">", cli_json_text(result, "name"), "</span></h2>\n<ul>\n");
    size_t i;
    const json_t *problem;
    json_array_foreach(json_object_get(result, "problems"), i, problem)
        put_element(out, "<li>", json_string_value(problem), "</li>\n");
    fputs("</ul>\n", out);
    if (json_object_get(result, "accept")) {
        fprintf(out, "<p class=\"accept\">%s",
                json_is_true(json_object_get(result, "blocked")) ? "Once that is mended, accept it with"
                                                                 : "To accept it:");
        put_element(out, "<code>", cli_json_text(result, "accept"), "</code><button>Copy</button></p>\n");
    }
    put_pictures(out, json_object_get(result, "pictures"));
    fputs("</section>\n", out);
}

static void put_pass(FILE *out, const json_t *result, void *context)
{
    (void)context;
    put_element(out, "<li class=\"name\">", cli_json_text(result, "name"), "</li>\n");
}

static void put_top(const test_results *results, FILE *out)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
          "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>kiln test: ",
          out);
    test_results_print_totals(results, out);
    fprintf(out, "</title>\n<style>\n%s</style>\n<script>\n%s</script>\n<header><h1>", report_css, report_js);
    test_results_print_totals(results, out);
    json_t *suite = kiln_json_print("%s", results->suite);
    put_element(out, "</h1>\n<p>kiln test ", json_string_value(suite), "</p>\n");
    json_decref(suite);
    json_t *notes = test_results_notes(results, MAX_FILES), *note;
    size_t i;
    json_array_foreach(notes, i, note)
        put_element(out, "<p>", json_string_value(note), "</p>\n");
    json_decref(notes);
    fputs("</header>\n", out);
}

kiln_status test_write_html(const test_results *results, FILE *out, kiln_error *err)
{
    put_top(results, out);
    for (test_status status = 0; status < TEST_PASSED; status++)
        KILN_TRY(test_results_print(results, status, put_case, out, NULL, err));
    fprintf(out, "<details><summary>%zu passed</summary><ul>\n", results->counts[TEST_PASSED]);
    KILN_TRY(test_results_print(results, TEST_PASSED, put_pass, out, NULL, err));
    fputs("</ul></details>\n</html>\n", out);
    return KILN_OK;
}
