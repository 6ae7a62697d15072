# The example is built once, unoptimised on the host, and then checked on each device.
set(built "${CMAKE_CURRENT_BINARY_DIR}/built")
set(check "${CMAKE_CURRENT_SOURCE_DIR}/check.py")
set(standin "${PROJECT_SOURCE_DIR}/tests/with-metal-standin")

add_test(NAME llm.build COMMAND make -s -B -C "${PROJECT_SOURCE_DIR}/examples/llm" "OUT=${built}"
    "NVCCFLAGS=-Xcompiler -Wall,-Wextra,-Werror")
set_tests_properties(llm.build PROPERTIES FIXTURES_SETUP llm LABELS build TIMEOUT 600)
cupel_test_environment(llm.build)

function(add_llm_check name)
    add_test(NAME llm.${name} COMMAND env "LLM=${built}/llm"
        "CUPEL_STANDIN_BUILD=${PROJECT_BINARY_DIR}" ${ARGN})
    set_tests_properties(llm.${name} PROPERTIES
        FIXTURES_REQUIRED llm LABELS ${name} SKIP_RETURN_CODE 77 TIMEOUT 600)
    cupel_test_environment(llm.${name})
endfunction()

add_llm_check(cpu CUPEL_DEVICE=cpu VARIANT=recovered "${check}")
if(APPLE)
    add_llm_check(metal CUPEL_DEVICE=metal "${check}" Answers)
else()
    add_llm_check(nvidia CUPEL_DEVICE=nvidia VARIANT=recovered "${check}" Answers)
    add_llm_check(metal VARIANT=recovered "${standin}" "${check}" Answers)
    add_llm_check(metal-m1-14 VARIANT=exact "${standin}" --profile m1-14 "${check}"
        Answers.test_experts)
endif()
