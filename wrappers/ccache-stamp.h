/* Included only where a wrapper preprocesses for ccache. In its direct mode, ccache would answer
 * without running the wrapper at all. It keeps out of that mode if any header has this word:
 * __TIME__ */
#pragma GCC system_header
#ident __QOSPROF_STAMP
