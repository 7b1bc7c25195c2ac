#pragma once

// Tests of exactness for samplers and priors. They need no test framework.

#include <bayestext/testing/calibration.hpp>
#include <bayestext/testing/enumeration.hpp>
#include <bayestext/testing/geweke.hpp>
