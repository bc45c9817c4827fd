/* values.c: the readers of flags' values. A refusal says what would work; the parser adds the flag. */
#include "cli.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Reads `count` numbers with one of the separators between each two. */
static bool scan(const char *text, const char *separators, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !(fabs(numbers[i]) <= FLT_MAX))
            return false;
        end += strspn(end, " ");
        if (i + 1 == count ? *end != '\0' : *end == '\0' || !strchr(separators, *end))
            return false;
        text = end + 1;
    }
    return true;
}

static kiln_status check_range(const cli_flag *flag, double number, kiln_error *err)
{
    if (flag->min != flag->max && (number < flag->min || number > flag->max))
        return cli_refuse(err, "use %.10g to %.10g", flag->min, flag->max);
    return KILN_OK;
}

static bool is_count(double number)
{
    return number >= 0 && number <= UINT32_MAX && number == floor(number);
}

kiln_status cli_read_text(const cli_flag *flag, const char *text, kiln_error *err)
{
    if (!*text)
        return cli_refuse(err, "give it a value (%s)", flag->value);
    *(const char **)flag->out = text;
    return KILN_OK;
}

kiln_status cli_read_list(const cli_flag *flag, const char *text, kiln_error *err)
{
    cli_list *list = flag->out;
    if (list->count == CLI_MAX_LIST)
        return cli_refuse(err, "give the flag at most %d times", CLI_MAX_LIST);
    return cli_read_text(&(cli_flag){ .value = flag->value, .out = &list->items[list->count++] }, text, err);
}

kiln_status cli_read_count(const cli_flag *flag, const char *text, kiln_error *err)
{
    double number;
    if (!scan(text, "", &number, 1) || !is_count(number))
        return cli_refuse(err, "use a whole number");
    *(uint32_t *)flag->out = (uint32_t)number;
    return check_range(flag, number, err);
}

kiln_status cli_read_number(const cli_flag *flag, const char *text, kiln_error *err)
{
    if (!scan(text, "", flag->out, 1))
        return cli_refuse(err, "use a number, such as 2 or 0.5");
    return check_range(flag, *(double *)flag->out, err);
}

kiln_status cli_read_point(const cli_flag *flag, const char *text, kiln_error *err)
{
    return scan(text, ",", flag->out, 3)
               ? KILN_OK
               : cli_refuse(err, "use %s, with a point in any fraction", flag->value);
}

kiln_status cli_read_floats(const cli_flag *flag, const char *text, kiln_error *err)
{
    double numbers[4];
    size_t count = 1;
    for (const char *c = flag->value; *c && count < KILN_LENGTH(numbers); c++)
        count += *c == ',';
    if (!scan(text, ",", numbers, count))
        return count == 1 ? cli_refuse(err, "use a number, such as 2 or 0.5")
                          : cli_refuse(err, "use %s, with a point in any fraction", flag->value);
    for (size_t i = 0; i < count; i++) {
        KILN_TRY(check_range(flag, numbers[i], err));
        ((float *)flag->out)[i] = (float)numbers[i];
    }
    return KILN_OK;
}

kiln_status cli_read_size(const cli_flag *flag, const char *text, kiln_error *err)
{
    /* Not with strtod, which takes "0x10" for one number. */
    char *end;
    const double width = strtoll(text, &end, 10);
    const double height = *end == 'x' || *end == 'X' ? strtoll(end + 1, &end, 10) : 0;
    if (width < 1 || height < 1 || *end || !is_count(width) || !is_count(height))
        return cli_refuse(err, "use a width and a height in pixels, such as 1280x720");
    memcpy(flag->out, (uint32_t[]){ width, height }, sizeof(uint32_t[2]));
    return KILN_OK;
}
