/* xml.h: an XML document as a tree. Nothing outside the file is read, and entities may not be declared. */
#pragma once

#include "arena.h"

typedef struct kiln_xml {
    const char *name;
    const char *text;        /* less the blanks around it; "" for an element that has children */
    const char **attributes; /* names and values in turn, then NULL */
    struct kiln_xml *parent, *children, *next;
    uint32_t line;
    void *made; /* whatever the reader has made of it */
} kiln_xml;

/* Sees each element as it starts, and may rename it. False leaves it out of the tree, with all that is in it.
 * Its strings last only for the call. */
typedef bool kiln_xml_filter(kiln_arena *arena, kiln_xml *element);

/* The root element, or NULL once the builder has failed. The filter may be NULL. */
kiln_xml *kiln_xml_parse(kiln_arena *arena, kiln_file file, kiln_xml_filter *filter);

/* These take NULL for an element that has nothing. */
bool kiln_xml_is(const kiln_xml *element, const char *name);
kiln_xml *kiln_xml_child(const kiln_xml *parent, const char *name);
kiln_xml *kiln_xml_next_same_name(const kiln_xml *element);
/* The next element below `top` in the file's order, after `element`, which starts as `top`. */
kiln_xml *kiln_xml_walk(const kiln_xml *top, const kiln_xml *element);
/* The first at any depth. */
kiln_xml *kiln_xml_descendant(const kiln_xml *top, const char *name);
/* Both give "" for what is missing. */
const char *kiln_xml_attribute(const kiln_xml *element, const char *name);
const char *kiln_xml_text(const kiln_xml *element);
/* A number at the start of a text, or the fallback. */
double kiln_xml_number(const char *text, double fallback);

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` makes a declaration */
#define KILN_XML_EACH(child, parent, name)                                                                   \
    for (kiln_xml *child = kiln_xml_child(parent, name); child; child = kiln_xml_next_same_name(child))
/* NOLINTEND(bugprone-macro-parentheses) */
