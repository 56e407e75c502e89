package dev.perigee.jit.guest;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A static method over primitives that compiled code calls instead of inlining. It is compiled once
 * for the process, and may call itself but no helper that calls it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Helper {}
