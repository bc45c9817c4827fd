/* yard.h: the demo's scene: a potter's yard with a kiln in it, and a dark workshop at its +Z end. */
#pragma once

#include "props.h"

#define DEMO_DOOR_Z 6.0F /* the workshop's door is here, at X = 0 */

/* Each adds pieces and their lights to the client's frame. */
void demo_yard_add(demo_props *props);
void demo_workshop_add(demo_props *props);
