/* palette.h: the demo's colours, in linear light. */
#pragma once

/* clang-format off */
#define BRICK_RED { 0.42F, 0.17F, 0.09F }
#define SANDSTONE { 0.42F, 0.32F, 0.23F }
#define COBALT { 0.01F, 0.04F, 0.4F }
#define CELADON { 0.03F, 0.4F, 0.34F }
#define OXBLOOD { 0.45F, 0.012F, 0.012F }
#define PORCELAIN { 0.85F, 0.83F, 0.78F }
#define TERRACOTTA { 0.62F, 0.25F, 0.11F }
#define GOLD { 1, 0.77F, 0.34F }
#define COPPER { 0.95F, 0.56F, 0.42F }
#define SILVER { 0.95F, 0.95F, 0.95F }
#define TIMBER { 0.12F, 0.07F, 0.04F }
#define FLAME { 1, 0.3F, 0.05F }
#define LAMPLIGHT { 1, 0.66F, 0.32F }
/* clang-format on */
