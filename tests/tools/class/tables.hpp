// A class's grades as a spreadsheet and as a page.
#pragma once

#include "tools/class/gradebook.hpp"

namespace tools {

std::string grades_csv(const grader::Stage& stage, const Heading& heading,
                       const std::vector<Row>& rows);

std::string overview_html(const grader::Course& course, const grader::Stage& stage,
                          const Heading& heading, const std::vector<Row>& rows);

}  // namespace tools
