/* Lists and marks Fortran's `do` loops. Its front end sends no events and has no loop statements:
 * this runs after parsing, and recognises a `do` by the shape that it is given. */
#ifndef QOSPROF_PLUGIN_FORTRAN_H
#define QOSPROF_PLUGIN_FORTRAN_H

namespace qosprof
{

void mark_fortran_unit();

} // namespace qosprof

#endif
