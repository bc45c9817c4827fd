#include "xml.h"

#include "words.h"

#include <string.h>

bool kiln_xml_is(const kiln_xml *element, const char *name)
{
    return element && strcmp(element->name, name) == 0;
}

static kiln_xml *find_from(kiln_xml *element, const char *name)
{
    while (element && !kiln_xml_is(element, name))
        element = element->next;
    return element;
}

kiln_xml *kiln_xml_child(const kiln_xml *parent, const char *name)
{
    return parent ? find_from(parent->children, name) : NULL;
}

kiln_xml *kiln_xml_next_same_name(const kiln_xml *element)
{
    return element ? find_from(element->next, element->name) : NULL;
}

kiln_xml *kiln_xml_walk(const kiln_xml *top, const kiln_xml *element)
{
    if (!element || element->children)
        return element ? element->children : NULL;
    while (element != top && !element->next)
        element = element->parent;
    return element == top ? NULL : element->next;
}

kiln_xml *kiln_xml_descendant(const kiln_xml *top, const char *name)
{
    kiln_xml *element = kiln_xml_walk(top, top);
    while (element && !kiln_xml_is(element, name))
        element = kiln_xml_walk(top, element);
    return element;
}

const char *kiln_xml_attribute(const kiln_xml *element, const char *name)
{
    for (size_t i = 0; element && element->attributes[i]; i += 2)
        if (strcmp(element->attributes[i], name) == 0)
            return element->attributes[i + 1];
    return "";
}

const char *kiln_xml_text(const kiln_xml *element)
{
    return element ? element->text : "";
}

double kiln_xml_number(const char *text, double fallback)
{
    double number = 0;
    text = kiln_text_skip_spaces(text);
    return kiln_text_take_number(&text, &number) ? number : fallback;
}
