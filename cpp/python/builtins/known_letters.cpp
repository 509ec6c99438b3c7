// The ranges within which syntax/utf8.cpp agrees with CPython 3.12, or does not.
#include "python/builtins/known_letters.h"

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

struct Characters {
  char32_t first;
  char32_t last;
};

constexpr Characters kOfUnknownCase[] = {
    {0xAA, 0xAA},     {0xB5, 0xB5},     {0xBA, 0xBA},      {0xDF, 0xDF},     {0xFF, 0xFF},
    {0x130, 0x131},   {0x138, 0x138},   {0x149, 0x149},    {0x178, 0x178},   {0x17F, 0x2E4},
    {0x345, 0x345},   {0x370, 0x37F},   {0x390, 0x390},    {0x3B0, 0x3B0},   {0x3C2, 0x3C2},
    {0x3CF, 0x3FF},   {0x4C0, 0x588},   {0x10A0, 0x10FF},  {0x13A0, 0x13FD}, {0x1C80, 0x1DBF},
    {0x1E96, 0x1E9F}, {0x1F00, 0x1FFC}, {0x2071, 0x209C},  {0x2102, 0x2121}, {0x2124, 0x2184},
    {0x24B6, 0x24E9}, {0x2C00, 0x2D2D}, {0xA640, 0xA7FA},  {0xAB30, 0xABBF}, {0xFB00, 0xFB17},
    {0xFF21, 0xFF3A}, {0xFF41, 0xFF5A}, {0x10400, 0x1F189}};

constexpr Characters kAlreadySmall[] = {{0xAA, 0xFF},   {0x131, 0x149}, {0x17F, 0x17F},
                                        {0x250, 0x2E4}, {0x390, 0x3C2}, {0xFB00, 0xFB17}};

constexpr Characters kOfKnownClass[] = {
    {0x0, 0xB1},      {0xB4, 0xB8},     {0xBA, 0xBB},     {0xBF, 0x2C5},    {0x388, 0x3F5},
    {0x400, 0x481},   {0x48A, 0x52F},   {0x5D0, 0x5EA},   {0x620, 0x64A},   {0x1E00, 0x1FBC},
    {0x2000, 0x206F}, {0x20A0, 0x20FF}, {0x2190, 0x245F}, {0x2500, 0x2775}, {0x2794, 0x2BFF},
    {0x3000, 0x3004}, {0x3008, 0x3020}, {0x3041, 0x3096}, {0x30A1, 0x30FA}, {0x30FC, 0x30FF},
    {0xAC00, 0xD7A3}, {0xFE00, 0xFE0F}, {0xFF01, 0xFF0F}, {0xFF1A, 0xFF65}, {0x1F300, 0x1FAFF}};

constexpr Characters kIdeographs[] = {{0x4E00, 0x9FFF}};

bool is_among(char32_t code, std::span<const Characters> ranges) {
  return std::ranges::any_of(
      ranges, [&](const Characters& range) { return code >= range.first && code <= range.last; });
}

[[noreturn]] void refuse_character(char32_t code, const char* property) {
  throw Error("NotImplementedError", cat("graphloop does not know the ", property,
                                         " of the character ", utf8::quote(utf8::encode(code))));
}

}  // namespace

void check_case_is_known(char32_t code, bool only_lowers) {
  if (code < 0x80 || !is_among(code, kOfUnknownCase)) return;
  if (!only_lowers || !is_among(code, kAlreadySmall)) refuse_character(code, "case");
}

void check_class_is_known(char32_t code, bool asks_numeric) {
  if (is_among(code, kOfKnownClass) || (!asks_numeric && is_among(code, kIdeographs))) return;
  refuse_character(code, "Unicode category");
}

}  // namespace graphloop::python
