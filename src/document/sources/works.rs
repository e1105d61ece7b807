//! Every work that a report can cite.

use super::Source;

/// Declares works as `NAME: ["Author, A."], year, "details";`.
macro_rules! define_sources {
    ($($name:ident: $authors:expr, $year:literal, $details:literal;)+) => {
        $(pub static $name: Source = Source { authors: &$authors, year: $year, details: $details };)+
    };
}

define_sources! {
    ASPAROUHOV_2009: ["Asparouhov, T.", "Muthén, B."], 2009,
        "Exploratory structural equation modeling. Structural Equation Modeling, 16(3), 397–438.";
    BARTLETT_1951: ["Bartlett, M. S."], 1951,
        "The effect of standardization on a chi-square approximation in factor analysis. Biometrika, 38(3/4), 337–344.";
    BENTLER_1980: ["Bentler, P. M.", "Bonett, D. G."], 1980,
        "Significance tests and goodness of fit in the analysis of covariance structures. Psychological Bulletin, \
         88(3), 588–606.";
    BENTLER_1987: ["Bentler, P. M.", "Chou, C.-P."], 1987,
        "Practical issues in structural modeling. Sociological Methods & Research, 16(1), 78–117.";
    BENTLER_1990: ["Bentler, P. M."], 1990,
        "Comparative fit indexes in structural models. Psychological Bulletin, 107(2), 238–246.";
    BENTLER_2010: ["Bentler, P. M.", "Satorra, A."], 2010,
        "Testing model nesting and equivalence. Psychological Methods, 15(2), 111–123.";
    BENZECRI_1979: ["Benzécri, J.-P."], 1979,
        "Sur le calcul des taux d'inertie dans l'analyse d'un questionnaire. Cahiers de l'Analyse des Données, \
         4(3), 377–378.";
    BOLLEN_1987: ["Bollen, K. A."], 1987,
        "Total, direct, and indirect effects in structural equation models. Sociological Methodology, 17, 37–69.";
    BRAEKEN_2017: ["Braeken, J.", "van Assen, M. A. L. M."], 2017,
        "An empirical Kaiser criterion. Psychological Methods, 22(3), 450–466.";
    BROSSEAU_LIARD_2012: ["Brosseau-Liard, P. E.", "Savalei, V.", "Li, L."], 2012,
        "An investigation of the sample performance of two nonnormality corrections for RMSEA. Multivariate \
         Behavioral Research, 47(6), 904–930.";
    BROSSEAU_LIARD_2014: ["Brosseau-Liard, P. E.", "Savalei, V."], 2014,
        "Adjusting incremental fit indices for nonnormality. Multivariate Behavioral Research, 49(5), 460–470.";
    BROWNE_1992: ["Browne, M. W.", "Cudeck, R."], 1992,
        "Alternative ways of assessing model fit. Sociological Methods & Research, 21(2), 230–258.";
    BROWNE_2001: ["Browne, M. W."], 2001,
        "An overview of analytic rotation in exploratory factor analysis. Multivariate Behavioral Research, 36(1), \
         111–150.";
    BYRNE_1989: ["Byrne, B. M.", "Shavelson, R. J.", "Muthén, B."], 1989,
        "Testing for the equivalence of factor covariance and mean structures: The issue of partial measurement \
         invariance. Psychological Bulletin, 105(3), 456–466.";
    CHEUNG_2002: ["Cheung, G. W.", "Rensvold, R. B."], 2002,
        "Evaluating goodness-of-fit indexes for testing measurement invariance. Structural Equation Modeling, 9(2), \
         233–255.";
    COHEN_1988: ["Cohen, J."], 1988,
        "Statistical power analysis for the behavioral sciences (2nd ed.). Lawrence Erlbaum Associates.";
    COSTELLO_2005: ["Costello, A. B.", "Osborne, J. W."], 2005,
        "Best practices in exploratory factor analysis: Four recommendations for getting the most from your \
         analysis. Practical Assessment, Research, and Evaluation, 10(7), 1–9.";
    CRONBACH_1951: ["Cronbach, L. J."], 1951,
        "Coefficient alpha and the internal structure of tests. Psychometrika, 16(3), 297–334.";
    EFRON_1993: ["Efron, B.", "Tibshirani, R. J."], 1993,
        "An introduction to the bootstrap. Chapman & Hall.";
    FORNELL_1981: ["Fornell, C.", "Larcker, D. F."], 1981,
        "Evaluating structural equation models with unobservable variables and measurement error. Journal of \
         Marketing Research, 18(1), 39–50.";
    GREEN_2009: ["Green, S. B.", "Yang, Y."], 2009,
        "Reliability of summed item scores using structural equation modeling: An alternative to coefficient alpha. \
         Psychometrika, 74(1), 155–167.";
    GREENACRE_2007: ["Greenacre, M."], 2007,
        "Correspondence analysis in practice (2nd ed.). Chapman & Hall/CRC.";
    GRICE_2001: ["Grice, J. W."], 2001,
        "Computing and evaluating factor scores. Psychological Methods, 6(4), 430–450.";
    HARMAN_1966: ["Harman, H. H.", "Jones, W. H."], 1966,
        "Factor analysis by minimizing residuals (minres). Psychometrika, 31(3), 351–368.";
    HENDRICKSON_1964: ["Hendrickson, A. E.", "White, P. O."], 1964,
        "Promax: A quick method for rotation to oblique simple structure. British Journal of Statistical \
         Psychology, 17(1), 65–70.";
    HENSELER_2015: ["Henseler, J.", "Ringle, C. M.", "Sarstedt, M."], 2015,
        "A new criterion for assessing discriminant validity in variance-based structural equation modeling. \
         Journal of the Academy of Marketing Science, 43(1), 115–135.";
    HORN_1965: ["Horn, J. L."], 1965,
        "A rationale and test for the number of factors in factor analysis. Psychometrika, 30(2), 179–185.";
    HOTELLING_1933: ["Hotelling, H."], 1933,
        "Analysis of a complex of statistical variables into principal components. Journal of Educational \
         Psychology, 24(6), 417–441.";
    HUSSON_2010: ["Husson, F.", "Lê, S.", "Pagès, J."], 2010,
        "Exploratory multivariate analysis by example using R. Chapman & Hall.";
    HU_1999: ["Hu, L.", "Bentler, P. M."], 1999,
        "Cutoff criteria for fit indexes in covariance structure analysis: Conventional criteria versus new \
         alternatives. Structural Equation Modeling, 6(1), 1–55.";
    JENNRICH_1966: ["Jennrich, R. I.", "Sampson, P. F."], 1966,
        "Rotation for simple loadings. Psychometrika, 31(3), 313–323.";
    JENNRICH_2011: ["Jennrich, R. I.", "Bentler, P. M."], 2011,
        "Exploratory bi-factor analysis. Psychometrika, 76(4), 537–549.";
    JENNRICH_2012: ["Jennrich, R. I.", "Bentler, P. M."], 2012,
        "Exploratory bi-factor analysis: The oblique case. Psychometrika, 77(3), 442–454.";
    KAISER_1958: ["Kaiser, H. F."], 1958,
        "The varimax criterion for analytic rotation in factor analysis. Psychometrika, 23(3), 187–200.";
    KAISER_1960: ["Kaiser, H. F."], 1960,
        "The application of electronic computers to factor analysis. Educational and Psychological Measurement, \
         20(1), 141–151.";
    KAISER_1974: ["Kaiser, H. F."], 1974,
        "An index of factorial simplicity. Psychometrika, 39(1), 31–36.";
    KAUFMAN_1990: ["Kaufman, L.", "Rousseeuw, P. J."], 1990,
        "Finding groups in data: An introduction to cluster analysis. Wiley.";
    KLINE_2016: ["Kline, R. B."], 2016,
        "Principles and practice of structural equation modeling (4th ed.). Guilford Press.";
    LEBART_1995: ["Lebart, L.", "Morineau, A.", "Piron, M."], 1995,
        "Statistique exploratoire multidimensionnelle. Dunod.";
    LE_ROUX_2010: ["Le Roux, B.", "Rouanet, H."], 2010,
        "Multiple correspondence analysis. Sage.";
    MARDIA_1970: ["Mardia, K. V."], 1970,
        "Measures of multivariate skewness and kurtosis with applications. Biometrika, 57(3), 519–530.";
    MCDONALD_1999: ["McDonald, R. P."], 1999,
        "Test theory: A unified treatment. Lawrence Erlbaum Associates.";
    MORIN_2016: ["Morin, A. J. S.", "Arens, A. K.", "Marsh, H. W."], 2016,
        "A bifactor exploratory structural equation modeling framework for the identification of distinct sources of \
         construct-relevant psychometric multidimensionality. Structural Equation Modeling, 23(1), 116–139.";
    MUTHEN_1984: ["Muthén, B."], 1984,
        "A general structural equation model with dichotomous, ordered categorical, and continuous latent variable \
         indicators. Psychometrika, 49(1), 115–132.";
    NUNNALLY_1994: ["Nunnally, J. C.", "Bernstein, I. H."], 1994,
        "Psychometric theory (3rd ed.). McGraw-Hill.";
    OLSSON_1979: ["Olsson, U."], 1979,
        "Maximum likelihood estimation of the polychoric correlation coefficient. Psychometrika, 44(4), 443–460.";
    OLSSON_1982: ["Olsson, U.", "Drasgow, F.", "Dorans, N."], 1982,
        "The polyserial correlation coefficient. Psychometrika, 47(3), 337–347.";
    PAGES_2004: ["Pagès, J."], 2004,
        "Analyse factorielle de données mixtes. Revue de Statistique Appliquée, 52(4), 93–111.";
    PREACHER_2012: ["Preacher, K. J.", "Selig, J. P."], 2012,
        "Advantages of Monte Carlo confidence intervals for indirect effects. Communication Methods and Measures, \
         6(2), 77–98.";
    RAICHE_2013: ["Raîche, G.", "Walls, T. A.", "Magis, D.", "Riopel, M.", "Blais, J.-G."], 2013,
        "Non-graphical solutions for Cattell's scree test. Methodology, 9(1), 23–29.";
    RODRIGUEZ_2016: ["Rodriguez, A.", "Reise, S. P.", "Haviland, M. G."], 2016,
        "Evaluating bifactor models: Calculating and interpreting statistical indices. Psychological Methods, 21(2), \
         137–150.";
    ROSSEEL_2012: ["Rosseel, Y."], 2012,
        "lavaan: An R package for structural equation modeling. Journal of Statistical Software, 48(2), 1–36.";
    ROUSSEEUW_1987: ["Rousseeuw, P. J."], 1987,
        "Silhouettes: A graphical aid to the interpretation and validation of cluster analysis. Journal of \
         Computational and Applied Mathematics, 20, 53–65.";
    SATORRA_2000: ["Satorra, A."], 2000,
        "Scaled and adjusted restricted tests in multi-sample analysis of moment structures. In R. D. H. Heijmans, \
         D. S. G. Pollock, & A. Satorra (Eds.), Innovations in multivariate statistical analysis (pp. 233–247). \
         Kluwer.";
    SATORRA_2001: ["Satorra, A.", "Bentler, P. M."], 2001,
        "A scaled difference chi-square test statistic for moment structure analysis. Psychometrika, 66(4), \
         507–514.";
    SAVALEI_2021: ["Savalei, V."], 2021,
        "Improving fit indices in structural equation modeling with categorical data. Multivariate Behavioral \
         Research, 56(3), 390–407.";
    TUCKER_1973: ["Tucker, L. R.", "Lewis, C."], 1973,
        "A reliability coefficient for maximum likelihood factor analysis. Psychometrika, 38(1), 1–10.";
    VELICER_1976: ["Velicer, W. F."], 1976,
        "Determining the number of components from the matrix of partial correlations. Psychometrika, 41(3), 321–327.";
    WARD_1963: ["Ward, J. H."], 1963,
        "Hierarchical grouping to optimize an objective function. Journal of the American Statistical Association, \
         58(301), 236–244.";
    WIDAMAN_2010: ["Widaman, K. F.", "Ferrer, E.", "Conger, R. D."], 2010,
        "Factorial invariance within longitudinal structural equation models: Measuring the same construct across \
         time. Child Development Perspectives, 4(1), 10–18.";
    WU_2016: ["Wu, H.", "Estabrook, R."], 2016,
        "Identification of confirmatory factor analysis models of different levels of invariance for ordered \
         categorical outcomes. Psychometrika, 81(4), 1014–1045.";
    YUAN_2000: ["Yuan, K.-H.", "Bentler, P. M."], 2000,
        "Three likelihood-based methods for mean and covariance structure analysis with nonnormal missing data. \
         Sociological Methodology, 30(1), 165–200.";
    ZHANG_2023: ["Zhang, X.", "Savalei, V."], 2023,
        "New computations for RMSEA and CFI following FIML and TS estimation with missing data. Psychological \
         Methods, 28(2), 263–283.";
}
