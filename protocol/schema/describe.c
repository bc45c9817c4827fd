#include "describe.h"

#include <float.h>

static void describe_range(FILE *out, const kiln_field *field)
{
    bool open = field->max >= (field->type == KILN_FIELD_UINT ? (double)UINT32_MAX : FLT_MAX);
    if (!open)
        fprintf(out, ", %.10g to %.10g", field->min, field->max);
    else if (field->type == KILN_FIELD_FLOAT && field->min > -FLT_MAX)
        fprintf(out, ", %.10g or more", field->min);
}

static void describe_names(FILE *out, const kiln_field *field, bool binary)
{
    bool flags = field->type == KILN_FIELD_FLAGS;
    fputs(binary ? (flags ? "uint32 bits: " : "uint32: ") : (flags ? "list of " : ""), out);
    for (unsigned i = 0; field->names[i]; i++) {
        fputs(i ? ", " : "", out);
        if (binary)
            fprintf(out, "%u ", flags ? 1U << i : i);
        fprintf(out, "`%s`", field->names[i]);
    }
}

void kiln_field_describe(FILE *out, const kiln_field *field, bool binary)
{
    switch (field->type) {
    case KILN_FIELD_UINT:
        fputs(binary ? "uint32" : "whole number", out);
        describe_range(out, field);
        break;
    case KILN_FIELD_FLOAT:
        if (field->count > 1)
            fprintf(out, "%u ", field->count);
        fputs(binary ? "float32" : field->count > 1 ? "numbers" : "number", out);
        describe_range(out, field);
        break;
    case KILN_FIELD_ENUM:
    case KILN_FIELD_FLAGS: describe_names(out, field, binary); break;
    case KILN_FIELD_BOOL: fputs("`true`, `false`", out); break;
    case KILN_FIELD_DOUBLE: fputs(binary ? "float64" : "number", out); break;
    case KILN_FIELD_MATRIX: fputs(binary ? "matrix, 16 float32" : "matrix, 16 numbers", out); break;
    case KILN_FIELD_HANDLE:
        fprintf(out, "%s%s handle", binary ? "uint64 " : "",
                field->kinds ? kiln_kind_name(field->kinds) : "the owner's");
        break;
    case KILN_FIELD_TEXT: fputs("string", out); break;
    case KILN_FIELD_BLOB: fputs("blob number", out); break;
    case KILN_FIELD_STRUCT: fputs(field->layout->name, out); break;
    case KILN_FIELD_LIST: fprintf(out, "list of %s, up to %.0f", field->layout->name, field->max); break;
    }
}
