// The plain letter that each variant stands for.
#include "python/syntax/identifiers.h"

#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

// The three escapes are the signs for ohm, kelvin and angstrom, which an editor might normalise.
constexpr std::u16string_view kVariantLetters =
    u"ªµºſϐϑϒϕϖϰϱϲϴϵℂℇℊℋℌℍℎℏℐℑℒℓℕℙℚℛℜℝℤ\u2126ℨ\u212A\u212Bℬℭℯℰℱℳℴℹℼℽℾℿⅅⅆⅇⅈⅉᵢᵣᵤᵥⱼⁱⁿₐₑₒₓₕₖₗₘₙₚₛₜᵀ";
constexpr std::u16string_view kPlainLetters =
    u"aμosβθΥφπκρςΘεCƐgHHHhħIILlNPQRRRZΩZKÅBCeEFMoiπγΓΠDdeijiruvjinaeoxhklmnpstT";
static_assert(kVariantLetters.size() == kPlainLetters.size());

// Each style of mathematical Greek (bold, italic and so on) has these, in this order.
constexpr std::u16string_view kGreekOfOneStyle =
    u"ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΘΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂εθκφρπ";

char32_t plain_letter(char32_t code) {
  if (code >= U'０' && code <= U'ｚ') return code - U'０' + '0';
  if (code >= U'𝐀' && code <= U'𝚣') {
    const char32_t index = (code - U'𝐀') % 52;
    return index < 26 ? 'A' + index : 'a' + index - 26;
  }
  if (code >= U'𝚨' && code <= U'𝟉')
    return kGreekOfOneStyle[(code - U'𝚨') % kGreekOfOneStyle.size()];
  if (code >= U'𝟎' && code <= U'𝟿') return '0' + ((code - U'𝟎') % 10);
  for (size_t i = 0; i < kVariantLetters.size(); ++i) {
    if (char32_t{kVariantLetters[i]} == code) return kPlainLetters[i];
  }
  return code;
}

}  // namespace

std::string normalized_name(std::string_view name) {
  if (utf8::is_ascii(name)) return std::string(name);
  std::string plain;
  for (const char32_t code : utf8::decode(name)) plain += utf8::encode(plain_letter(code));
  return plain;
}

}  // namespace graphloop::python
