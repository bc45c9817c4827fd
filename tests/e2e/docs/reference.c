/* Prints docs/reference.md from the protocol's table. */
#include "describe.h"
#include "event.h"
#include "schema.h"

static void print_field(const kiln_field *field, const kiln_field *within, bool binary)
{
    if (binary)
        printf("| %zu ", field->offset + (within ? within->offset : 0));
    printf("| `%s%s%s` | ", within ? within->name : "", within ? "." : "", field->name);
    kiln_field_describe(stdout, field, binary);
    printf("%s | %s |\n", field->required ? "; required" : "", field->help ? field->help : "");
}

static void print_fields(const kiln_layout *layout, bool binary)
{
    if (!layout || !layout->fields->name)
        return;
    printf("\n%s| Field | Type | |\n%s| --- | --- | --- |\n", binary ? "| Byte " : "",
           binary ? "| --- " : "");
    for (const kiln_field *field = layout->fields; field->name; field++) {
        if (binary && field->layout)
            for (const kiln_field *inner = field->layout->fields; inner->name; inner++)
                print_field(inner, field, binary);
        else
            print_field(field, NULL, binary);
    }
}

static void print_members(void)
{
    const kiln_layout *seen[16];
    size_t count = 0;
    for (const kiln_message_row *row = kiln_messages; row->name; row++)
        for (const kiln_field *field = row->body ? row->body->fields : NULL; field && field->name; field++) {
            size_t i = 0;
            while (i < count && seen[i] != field->layout)
                i++;
            if (!field->layout || i < count || count == KILN_LENGTH(seen))
                continue;
            seen[count++] = field->layout;
            printf("\n### %s\n", field->layout->name);
            print_fields(field->layout, false);
        }
}

int main(void)
{
    static const char *const handles[] = { NULL, "a live", "none, or a live", "a new", "a new or live" };
    puts("# Protocol reference\n\nMade from `protocol/schema/schema.c`. [protocol.md](protocol.md) has the "
         "rules.\n\n## Messages");
    for (const kiln_message_row *row = kiln_messages; row->name; row++) {
        printf("\n### %s (%u)\n\n%s\n", row->name, row->type, row->help);
        if (row->handle)
            printf("Its `handle` is %s %s's.\n", handles[row->handle], kiln_kind_name(row->kinds));
        print_fields(row->body, false);
    }
    puts("\n## Objects within messages");
    print_members();
    printf(
        "\n## Events\n\nThe body of an `event` (%d). [windows.md](windows.md) says which type sets what.\n",
        KILN_MSG_EVENT);
    print_fields(kiln_event_layout, false);
    puts("\n## Records");
    for (const kiln_record_row *row = kiln_records; row->item; row++) {
        printf("\n### %s (%u)\n\n%s An item has %zu bytes.\n", row->item->name, row->type, row->help,
               row->item->size);
        print_fields(row->item, true);
    }
    return 0;
}
