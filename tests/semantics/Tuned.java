import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Under the option force, one of this case's kernels must have the text: the case is there to test what writes it. */
@Retention(RetentionPolicy.RUNTIME)
@interface Tuned {
    String value();
}
