import java.util.Arrays
import java.util.stream.IntStream
import scala.annotation.tailrec

case class Complex(re: Double, im: Double):
  def +(that: Complex): Complex = Complex(re + that.re, im + that.im)
  def *(that: Complex): Complex = Complex(re * that.re - im * that.im, re * that.im + im * that.re)
  def squaredNorm: Double = re * re + im * im

/** A Julia set, in Scala: a case class, tail recursion and a parallel stream. */
object JuliaSet:
  private val Side = 300
  private val MaxSteps = 500

  @tailrec
  private def escapeTime(z: Complex, c: Complex, steps: Int = 0): Int =
    if steps == MaxSteps || z.squaredNorm > 4 then steps else escapeTime(z * z + c, c, steps + 1)

  private def pointAt(pixel: Int) = Complex(3.0 * (pixel % Side) / Side - 1.5, 3.0 * (pixel / Side) / Side - 1.5)

  def main(args: Array[String]): Unit =
    val c = Complex(-0.8, 0.156)
    val times = IntStream.range(0, Side * Side).parallel().map(pixel => escapeTime(pointAt(pixel), c)).toArray
    println(s"${times.count(_ == MaxSteps)} points never escape; checksum ${Arrays.hashCode(times)}")
