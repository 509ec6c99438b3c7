// graphloop has only a part of Unicode's tables. Each of these raises NotImplementedError for a
// character of which that part would give a wrong answer.
#pragma once

namespace graphloop::python {

/// Before a change or a test of case. More letters are right when they are only made small.
void check_case_is_known(char32_t code, bool only_lowers);

/// Before a test for a letter or a digit. `isnumeric` also holds for some Chinese characters.
void check_class_is_known(char32_t code, bool asks_numeric);

}  // namespace graphloop::python
