/** JMH benchmarks of Lua programs and of the compiler; docs/benchmarks.md gives the method. */
@NullMarked
package dev.perigee.jmh;

import org.jspecify.annotations.NullMarked;
